import type { EvalOptions } from '../../../node/project-types.ts';
import type { TargetOptions } from '../../options.ts';

export const FORMATS = ['text', 'json', 'junit', 'html'] as const;

export interface EvalFlags extends TargetOptions, EvalOptions {
  runs: number;
  format: (typeof FORMATS)[number];
}
