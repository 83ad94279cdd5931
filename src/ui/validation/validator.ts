import type { Validator } from '../../core/calls/pipeline.ts';
import { validate } from '../../core/schema/validate.ts';

export const validateInWorker: Validator = async (schema, value) => validate(schema, value);
