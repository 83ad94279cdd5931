import type { Frame } from '../../core/tools/host.ts';

/** What to add to the command line, so that the gaps of these frames close. */
export function adviceOnGaps(frames: readonly Frame[]): string[] {
  const advice = frames.map(({ status, origin, busy }) => {
    if (status === 'untrusted') return `Add --trust ${origin} to read it.`;
    return busy ? 'To wait for a tool that comes late, name it with --wait-for.' : '';
  });
  return [...new Set(advice)].filter(Boolean);
}
