import type { CDPSession } from 'playwright-core';

/** What is used of the DevTools protocol's `Target.TargetInfo`. */
export interface TargetInfo {
  targetId: string;
  type: string;
  url: string;
  browserContextId?: string;
  openerId?: string;
  parentFrameId?: string;
}

type Send = (method: string, params?: object) => Promise<Reply>;

interface Reply {
  result?: { objectId?: string; value?: unknown };
  objects?: { objectId?: string };
}

interface Message {
  id?: number;
  result?: Reply;
  params?: { payload?: string };
}

/** A worker that is stopping, or stuck in a loop, never answers. */
const ANSWER_MS = 2000;

/** A worker's DevTools session, which Playwright does not offer. */
export interface WorkerSession {
  send: Send;
  detach: () => Promise<void>;
}

/** `onCall` gets what the worker passes to a binding. It rejects if the worker has gone. */
export async function attachToWorker(
  browser: CDPSession,
  { targetId }: TargetInfo,
  onCall?: (payload: string) => void,
): Promise<WorkerSession> {
  const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: false });
  const waiting = new Map<number, (reply: Reply) => void>();
  let lastId = 0;
  const onMessage = (event: { sessionId: string; message: string }): void => {
    if (event.sessionId !== sessionId) return;
    const { id = 0, result = {}, params } = JSON.parse(event.message) as Message;
    if (params?.payload !== undefined) onCall?.(params.payload);
    waiting.get(id)?.(result);
    waiting.delete(id);
  };
  browser.on('Target.receivedMessageFromTarget', onMessage);
  return {
    send: (method, params) =>
      new Promise((resolve, reject) => {
        waiting.set(++lastId, resolve);
        setTimeout(() => reject(new Error('The worker did not answer.')), ANSWER_MS).unref();
        const message = JSON.stringify({ id: lastId, method, params });
        browser.send('Target.sendMessageToTarget', { sessionId, message }).catch(reject);
      }),
    async detach() {
      browser.off('Target.receivedMessageFromTarget', onMessage);
      await browser.send('Target.detachFromTarget', { sessionId }).catch(() => {});
    },
  };
}

/** Runs `work` on a worker's session. Gives nothing if the worker has gone. */
export async function inWorker<T>(
  browser: CDPSession,
  worker: TargetInfo,
  work: (send: Send) => Promise<T>,
): Promise<T | undefined> {
  return attachToWorker(browser, worker)
    .then(({ send, detach }) => work(send).finally(detach))
    .catch(() => undefined);
}

/** Says whether a worker has a socket open. If it has none, it can send on none from now on. */
export async function sealSockets(send: Send): Promise<'open' | 'sealed'> {
  const { result } = await send('Runtime.evaluate', { expression: 'WebSocket.prototype' });
  const { objects } = await send('Runtime.queryObjects', { prototypeObjectId: result?.objectId });
  const { result: isOpen } = await send('Runtime.callFunctionOn', {
    objectId: objects?.objectId,
    functionDeclaration: 'function () { return this.some((socket) => socket.readyState < 2) }',
  });
  if (isOpen?.value !== false) return 'open';
  await send('Runtime.evaluate', { expression: 'void (WebSocket.prototype.send = () => {})' });
  return 'sealed';
}
