import { intervalOf, type Tally } from './statistics.ts';

/** What an interval means, for wherever one is shown. */
export const INTERVAL_NOTE = 'A range is the 95% interval of a pass rate. More runs narrow it.';

/** "38–96%". Empty if no run was judged. */
export function intervalText(tally: Tally): string {
  const interval = intervalOf(tally);
  return interval ? `${percent(interval.low)}–${percent(interval.high)}%` : '';
}

/** "80% (38–96%)". */
export function rateText(tally: Tally): string {
  if (tally.scored === 0) return 'not judged';
  return `${percent(tally.passes / tally.scored)}% (${intervalText(tally)})`;
}

/** Only none and all are shown as 0 and 100. */
function percent(share: number): number {
  const rounded = Math.round(share * 100);
  return share === 0 || share === 1 ? rounded : Math.min(99, Math.max(1, rounded));
}
