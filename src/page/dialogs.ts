import { LIMITS } from '../core/base/limits.ts';
import { clip } from '../core/base/text.ts';
import type { Tracer } from './trace/tracer.ts';

const DISMISSED = { alert: undefined, confirm: false, prompt: null };

/** Traces each `alert`, `confirm` and `prompt` once it has been answered. */
export function watchDialogs(tracer: Tracer): void {
  for (const type of ['alert', 'confirm', 'prompt'] as const) {
    tracer.intercept(window, type, (args, proceed) => {
      const owner = tracer.current();
      const dismiss = owner.sure && tracer.callsOf(owner)[0]?.settings.dismissDialogs;
      const given = dismiss ? DISMISSED[type] : proceed(...args);
      tracer.report((call, unsure) => {
        const message =
          args[0] === undefined ? '' : clip(String(args[0] as string), LIMITS.traceText);
        const said = typeof given === 'string' ? clip(given, LIMITS.traceText) : given === true;
        const answer = type === 'alert' ? undefined : said;
        call.add({ kind: 'dialog', dialog: { type, message, answer, unsure } });
      }, owner);
      return given;
    });
  }
}
