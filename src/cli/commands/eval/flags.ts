import type { EvalOptions } from '../../../node/project-types.ts';
import type { Format, TargetOptions } from '../../options.ts';

export interface EvalFlags extends TargetOptions, EvalOptions {
  runs: number;
  format: Format;
}
