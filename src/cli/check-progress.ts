import type { CheckProgress } from '../core/runs/check/options.ts';
import { count } from '../core/base/text.ts';
import { errorColors, plainLine, writeError } from './output.ts';

const ERASE_LINE = '\r\u001b[K';

/** One line on a terminal, which each call rewrites. Elsewhere it writes nothing. */
export function progressLine(): { show: (progress: CheckProgress) => void; clear: () => void } {
  const { isTTY } = process.stderr;
  return {
    show({ tool, done, total, calls }) {
      if (!isTTY) return;
      const line = `${done} of ${count(total, 'tool')}, ${count(calls, 'call')}: ${plainLine(tool)}`;
      writeError(ERASE_LINE + errorColors.dim(line.slice(0, (process.stderr.columns || 80) - 1)));
    },
    clear: () => void (isTTY && writeError(ERASE_LINE)),
  };
}
