import { AsyncLocalStorage } from 'node:async_hooks';
import { answerFor, mayLeave } from '../../../core/calls/guard/judge.ts';
import { madeUpAnswer } from '../../../core/calls/guard/made-up-answer.ts';
import { describeHeld, type Orders } from '../../../core/calls/guard/outgoing.ts';
import type { TracedRequest } from '../../../core/tools/trace.ts';

export interface GuardedWork {
  orders: Orders;
  onHeld: (request: TracedRequest) => void;
}

/** Holds the writes that a guarded call makes with `fetch`. Run the call in the store that this gives. */
export function guardFetch(): AsyncLocalStorage<GuardedWork | undefined> {
  const calls = new AsyncLocalStorage<GuardedWork | undefined>();
  const send = globalThis.fetch;
  globalThis.fetch = async (input, init) => {
    const call = calls.getStore();
    if (!call) return send(input, init);
    const sent = new Request(input, init);
    const { method, url, headers } = sent;
    const body = await sent.clone().text();
    const request = {
      kind: 'fetch' as const,
      method,
      url,
      body,
      headers: Object.fromEntries(headers),
    };
    if (mayLeave(request, call.orders)) return send(sent);
    const status = answerFor(request, call.orders) as number;
    call.onHeld(describeHeld(request, status));
    const answer = madeUpAnswer(request, status);
    return new Response(answer.body, answer);
  };
  return calls;
}
