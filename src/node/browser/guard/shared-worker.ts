import type { CDPSession } from 'playwright-core';
import { tryParseJson } from '../../../core/base/json/try-parse.ts';
import type { HeldAnswer } from '../../../core/tools/guarding.ts';
import type { Paused } from './paused.ts';
import { attachToWorker, type TargetInfo } from './workers.ts';

const BINDING = 'toolscopeAsk';

interface Asked extends Pick<Paused, 'request'> {
  id: number;
}

/**
 * Chromium cannot pause the requests of a shared worker that is already running, so its `fetch` is
 * made to ask first. Gives the way to undo that, or nothing if the worker has gone.
 */
export async function wrapFetch(
  browser: CDPSession,
  worker: TargetInfo,
  judge: (request: Paused['request']) => Promise<HeldAnswer | undefined>,
): Promise<(() => Promise<void>) | undefined> {
  const onCall = async (payload: string): Promise<void> => {
    const { id, request } = tryParseJson(payload) as unknown as Asked;
    const answer = JSON.stringify((await judge(request)) ?? null);
    await run(`${BINDING}.answer(${Number(id)}, ${answer})`);
  };
  const attaching = attachToWorker(
    browser,
    worker,
    (payload) => void onCall(payload).catch(() => {}),
  );
  const run = async (expression: string): Promise<unknown> =>
    (await attaching).send('Runtime.evaluate', { expression });
  try {
    const { send, detach } = await attaching;
    await send('Runtime.addBinding', { name: BINDING });
    await run(`(${String(askFirst)})(${BINDING})`);
    return () => run(`${BINDING}.undo()`).then(detach, detach);
  } catch {
    return undefined;
  }
}

/** Runs in the worker. An `XMLHttpRequest` cannot wait for an answer, so one that may write is refused. */
function askFirst(ask: (payload: string) => void): void {
  const { fetch: send } = globalThis;
  // oxlint-disable-next-line typescript/unbound-method -- it is given its `this` by `apply`
  const { open } = XMLHttpRequest.prototype;
  const waiting = new Map<number, (answer: HeldAnswer | null) => void>();
  const undo = (): void => {
    globalThis.fetch = send;
    XMLHttpRequest.prototype.open = open;
  };
  Object.assign(ask, {
    undo,
    answer: (id: number, answer: HeldAnswer | null) => waiting.get(id)?.(answer),
  });

  globalThis.fetch = async (input, init) => {
    const sent = new Request(input, init);
    const { method, url } = sent;
    const request = {
      method,
      url,
      headers: Object.fromEntries(sent.headers),
      postData: await sent.clone().text(),
    };
    const answer = await new Promise<HeldAnswer | null>((resolve) => {
      const id = waiting.size;
      // If Toolscope has been killed, the worker must not wait for good.
      const timer = setTimeout(() => (undo(), resolve('offline')), 5000);
      waiting.set(id, (given) => (clearTimeout(timer), resolve(given)));
      ask(JSON.stringify({ id, request }));
    });
    if (answer === 'hang') return new Promise<Response>(() => {});
    if (answer === 'offline') throw new TypeError('Failed to fetch');
    return answer === null
      ? send(sent)
      : new Response([204, 205, 304].includes(answer) ? null : '{}', { status: answer });
  };
  XMLHttpRequest.prototype.open = function (this: XMLHttpRequest, ...args: unknown[]): void {
    const { method, url } = new Request(String(args[1]), { method: String(args[0]) });
    if (method === 'GET') return Reflect.apply(open, this, args) as void;
    ask(JSON.stringify({ id: -1, request: { method, url, headers: {} } }));
    throw new DOMException('Toolscope held this request.', 'NetworkError');
  };
}
