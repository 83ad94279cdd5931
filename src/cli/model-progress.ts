import type { Model } from '../core/agent/model.ts';
import { duration } from '../core/base/text.ts';
import { commandMasker } from './masker.ts';
import { plainLine, report, warn } from './output.ts';

const FIRST_REPORT_MS = 10_000;

/** Says on stderr how long a slow request has taken, and what the model may not have got. */
export function withProgress(model: Model): Model {
  return {
    ...model,
    async generate(request) {
      let timer: NodeJS.Timeout;
      // The reports come at 10 s, 20 s, 40 s and so on, which keeps a slow model's log short.
      const reportAt = (elapsedMs: number, waitMs: number): void => {
        timer = setTimeout(() => {
          report(`Waiting for ${plainLine(model.name)}… ${duration(elapsedMs)}`);
          reportAt(elapsedMs * 2, elapsedMs);
        }, waitMs);
      };
      reportAt(FIRST_REPORT_MS, FIRST_REPORT_MS);
      const reply = await model.generate(request).finally(() => clearTimeout(timer));
      for (const warning of reply.warnings ?? []) warn(plainLine(commandMasker.text(warning)));
      return reply;
    },
  };
}
