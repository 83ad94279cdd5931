import type { ModelRequest } from '../core/agent/model.ts';
import type { OfferedTool } from '../core/agent/offer.ts';
import { Refusal } from './failure.ts';

type Send = (request: ModelRequest, onAccepted: () => void) => Promise<unknown>;

/**
 * Finds the tool whose schema a server refuses without naming it, by offering half of the suspects
 * at a time. These requests hold nothing but tools, and each is ended as soon as it is accepted.
 */
export async function findRefusedTool(
  { tools, signal }: ModelRequest,
  send: Send,
): Promise<OfferedTool | undefined> {
  const isRefused = async (some: readonly OfferedTool[]): Promise<boolean> => {
    signal.throwIfAborted();
    const probe = new AbortController();
    const end = (): void => probe.abort();
    signal.addEventListener('abort', end);
    const history = [{ role: 'user', text: 'Hello.' } as const];
    try {
      await send({ system: 'Answer briefly.', history, tools: some, signal: probe.signal }, end);
      return false;
    } catch (error) {
      return error instanceof Refusal;
    } finally {
      signal.removeEventListener('abort', end);
    }
  };

  if (tools.length === 0 || (await isRefused([]))) return undefined;
  let suspects = tools;
  while (suspects.length > 1) {
    const half = suspects.slice(0, suspects.length >> 1);
    suspects = (await isRefused(half)) ? half : suspects.slice(half.length);
  }
  return (await isRefused(suspects)) ? suspects[0] : undefined;
}
