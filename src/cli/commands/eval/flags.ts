import type { ModelOptions } from '../../model-options.ts';
import type { ApprovalOptions, GapsOptions, TargetOptions } from '../../options.ts';

export const FORMATS = ['text', 'json', 'junit', 'html'] as const;

export interface EvalFlags extends TargetOptions, ModelOptions, ApprovalOptions, GapsOptions {
  smoke?: boolean;
  runs: number;
  concurrency: number;
  format: (typeof FORMATS)[number];
  case?: string;
  maxSteps?: number;
  timeout?: number;
  models?: string[];
  wording?: string;
  compare?: boolean;
}
