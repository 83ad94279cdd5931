import { LIMITS } from '../../base/limits.ts';

/** The most tools that one frame may list. The fullest frames give way, so none starves another. */
export function toolsPerFrame(counts: readonly number[]): number {
  let left: number = LIMITS.toolsPerTab;
  for (const [index, count] of counts.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (counts.length - index));
    if (count > share) return share;
    left -= count;
  }
  return LIMITS.toolsPerTab;
}
