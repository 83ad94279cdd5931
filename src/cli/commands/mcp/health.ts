import { messageOf } from '../../../core/base/errors.ts';
import { withinReadLimit } from '../../../core/runs/lint/markup.ts';
import { LIMITS } from '../../../core/base/limits.ts';
import { HttpFailure, NoAnswer } from '../../../node/failure.ts';
import type { Session } from '../../../node/session.ts';
import { ModuleHost } from '../../../node/target/module/module-host.ts';

const SERVER_AWAY = /net::ERR_(?:CONNECTION_\w+|EMPTY_RESPONSE|SOCKET_NOT_CONNECTED)/;
/** A dev server, or Chrome's own error page, may reload the tab while we load it. */
const INTERRUPTED = /net::ERR_ABORTED|interrupted by another navigation/;

export interface Loss {
  cause: string;
  /** Somebody closed it on purpose. */
  wasClosed?: boolean;
}

/** Why a session can serve nothing any more, if it is so. */
export function lossOf(session: Session): Loss | undefined {
  const { host, spec } = session;
  if (host instanceof ModuleHost) return host.failure && { cause: host.failure.message };
  if (session.kind === 'page' && session.page.hasCrashed) {
    return { cause: `The tab of ${spec} has crashed.` };
  }
  return host.frames().length === 0 ? { cause: `${spec} has closed.`, wasClosed: true } : undefined;
}

/** Whether the target's code has stopped answering, as it does in an endless loop. */
export async function isStuck(session: Session): Promise<boolean> {
  const { host } = session;
  const ask = async (): Promise<unknown> =>
    host instanceof ModuleHost ? host.ping() : session.page.evaluate('0');
  // A page that fails or refuses to evaluate has answered too.
  return withinReadLimit(Promise.allSettled([ask()]), LIMITS.pendingMs).then(
    () => false,
    () => true,
  );
}

/** Whether a load failed in a way that ends by itself, once the server is up. */
export function isOutage(error: unknown): boolean {
  if (error instanceof HttpFailure) return error.status >= 500;
  const message = messageOf(error);
  return error instanceof NoAnswer || SERVER_AWAY.test(message) || INTERRUPTED.test(message);
}
