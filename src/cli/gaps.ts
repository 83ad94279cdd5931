import type { Gap } from '../core/tools/gaps.ts';
import type { Frame } from '../core/tools/host.ts';
import { adviceOnGaps } from '../node/reports/advice.ts';
import { warn } from './output.ts';

export function warnOfGaps(gaps: readonly Gap[], frames: readonly Frame[]): void {
  const advice = adviceOnGaps(frames);
  for (const [index, { message }] of gaps.entries()) {
    warn([message, ...(index === gaps.length - 1 ? advice : [])].join(' '));
  }
}
