import type { ApprovalOptions, Format, GapsOptions, TargetOptions } from '../../options.ts';

export interface CheckFlags extends TargetOptions, ApprovalOptions, GapsOptions {
  tool?: string[];
  exclude?: string[];
  seed: number;
  inputs: number;
  timeout: number;
  format: Format;
}
