import type { Dialog } from '../core/tools/trace.ts';
import { clip } from '../core/wording.ts';
import { intercept } from './intercept.ts';

/** Tells of each `alert`, `confirm` and `prompt` once it has been answered. */
export function watchDialogs(onDialog: (dialog: Dialog) => void): void {
  for (const type of ['alert', 'confirm', 'prompt'] as const) {
    intercept(window, type, (args, proceed) => {
      const given = proceed(...args);
      const message = args[0] === undefined ? '' : clip(String(args[0] as string), 2000);
      const answer = typeof given === 'string' ? clip(given, 2000) : given === true;
      onDialog(type === 'alert' ? { type, message } : { type, message, answer });
      return given;
    });
  }
}
