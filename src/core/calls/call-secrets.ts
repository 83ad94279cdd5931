import type { SecretHints } from '../secrets/fields.ts';
import type { Masker } from '../secrets/masker.ts';
import type { ToolHost } from '../tools/host.ts';
import { hasFailed, type Trace } from '../tools/trace.ts';
import type { CallRecord, CallStart } from './record.ts';

/** The scope that masks one call. It has learnt from the call's address and arguments. */
export function scopeOfCall(masker: Masker, tool: SecretHints, call: CallStart): Masker {
  const { id, url, frame, args } = call;
  for (const address of [url, frame?.url ?? '']) masker.learnText(address);
  const scope = isMadeUp(call) ? masker.apart() : masker.scope();
  scope.recall(id);
  scope.learnText(url);
  scope.learnArguments(tool, args);
  return scope;
}

/** Learns the secrets that a tool returned or threw, for its later calls too. */
export function learnOutcome(masker: Masker, record: CallRecord): void {
  const { outcome, result, error } = record;
  if (result === undefined && !error?.fields) return;
  const options = { refusal: outcome !== 'ok', except: madeUpText(record) };
  masker.learnResult(result, options);
  masker.learnResult(error?.fields && JSON.stringify(error.fields), options);
}

/** Learns the secrets that servers gave a call, such as a renewed login. */
export function learnAnswers(masker: Masker, call: CallStart, { requests = [] }: Trace): void {
  for (const request of requests.filter(({ responseBody }) => responseBody)) {
    masker.learnResult(request.responseBody, {
      refusal: hasFailed(request),
      except: madeUpText(call),
    });
  }
}

/** A made-up password may be any word, which must not be masked in other calls. */
function isMadeUp({ caller }: CallStart): boolean {
  return caller === 'check' || caller === 'map';
}

function madeUpText(call: CallStart): string {
  return isMadeUp(call) ? JSON.stringify(call.args) : '';
}

export function learnTyped(masker: Masker, host: ToolHost): void {
  for (const { password, callId } of host.takeTyped?.() ?? []) masker.learnTyped(password, callId);
}

const readings = new WeakMap<ToolHost, { documentId?: string; done: Promise<void> }>();

/** Learns the login of a host's page. Without `again`, each document is read once. */
export async function learnLogin(masker: Masker, host: ToolHost, again = false): Promise<void> {
  const [top] = host.frames();
  const documentId = top?.status === 'ready' ? top.documentId : undefined;
  const known = readings.get(host);
  if (again || !known || known.documentId !== documentId) {
    const done = host.stored?.().then((stored) => masker.learnLogin(stored)) ?? Promise.resolve();
    readings.set(host, { documentId, done });
  }
  await readings.get(host)!.done;
  learnTyped(masker, host);
}
