import { listen } from '../../src/page/channel.ts';
import { runDraft } from '../../src/page/record/run-draft.ts';

const waiting = new AbortController();
listen(
  'run-draft',
  (detail) => {
    waiting.abort();
    const order = detail as { code: string; failure?: Promise<string | undefined> };
    order.failure = runDraft(order.code);
  },
  waiting.signal,
);
