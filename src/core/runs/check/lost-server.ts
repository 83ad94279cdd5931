import type { CallRecord } from '../../calls/record.ts';
import type { JsonObject } from '../../base/json/value.ts';
import type { Gap } from '../../tools/gaps.ts';
import type { Tool } from '../../tools/tool.ts';
import { hasFailed, type TracedRequest } from '../../tools/trace.ts';
import type { CheckedPage } from './checked-page.ts';

const SIGNED_OUT = 401;

/** Notices that the app's server or the login went away, after which no call says anything of its tool. */
export class ServerWatch {
  /** The latest request that the page's own server was sent. */
  #latest?: TracedRequest;
  #wasEverAccepted = false;
  /** A read whose requests all succeeded, and which can therefore tell whether they still do. */
  #provenRead?: { tool: Tool; args: JsonObject };

  note(tool: Tool, args: JsonObject, record: CallRecord): void {
    const requests = ownRequestsOf(record);
    if (requests.length === 0) return;
    this.#latest = requests.at(-1);
    this.#wasEverAccepted ||= requests.some(({ status }) => status !== SIGNED_OUT);
    const isProof = record.effect === 'read' && !record.findings && !requests.some(hasFailed);
    if (isProof) this.#provenRead ??= { tool, args };
  }

  /** Ask it once the page's tools have been called. */
  async gaps(page: CheckedPage): Promise<Gap[]> {
    const { failure, status } = this.#latest ?? {};
    const message =
      (failure === 'failed' &&
        (await page.spec.isServerUp?.()) === false &&
        'its server stopped answering') ||
      (status === SIGNED_OUT &&
        (await this.#isSignedOut(page)) &&
        'the login is missing or has expired: the server answers with 401');
    return message
      ? [{ message: `The check did not finish, because ${message}.`, unfinished: true }]
      : [];
  }

  /** One tool may be refused by design, so a read that was accepted earlier is tried again. */
  async #isSignedOut(page: CheckedPage): Promise<boolean> {
    const tool = this.#provenRead && page.find(this.#provenRead.tool);
    if (!tool) return !this.#wasEverAccepted;
    const record = await page.call(tool, this.#provenRead!.args);
    return ownRequestsOf(record).some(({ status }) => status === SIGNED_OUT);
  }
}

function ownRequestsOf({ trace, origin }: CallRecord): TracedRequest[] {
  const isAnswered = ({ status, failure }: TracedRequest): boolean =>
    status !== undefined || failure === 'failed';
  return (trace?.requests ?? []).filter(
    (each) => !each.held && each.url.startsWith(`${origin}/`) && isAnswered(each),
  );
}
