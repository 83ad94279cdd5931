import { shownBody } from '../../core/calls/guard/outgoing.ts';
import type { TracePart } from '../../core/calls/protocol/messages.ts';
import { describeRequest, type RequestStart } from '../../core/calls/trace/describe-request.ts';
import type { TracedRequest } from '../../core/tools/trace.ts';
import { bodyOf } from '../outgoing.ts';
import { pageStack } from '../outcomes.ts';
import { intercept, type Interceptor } from '../intercept.ts';
import { Attribution } from './attribution.ts';
import type { Owner, TracedCall } from './traced-call.ts';

const { URL } = window;

/** `unsure` is true where the call is only one of those that may have caused it. */
type Report = (call: TracedCall, unsure: true | undefined) => void;

/** Hands what happens in the page to the traces of the calls that caused it. */
export class Tracer extends Attribution {
  readonly isTracing = (): boolean => this.open.size > 0;

  /** Intercepts a method only while a call is being traced. */
  intercept(object: object, name: string, interceptor: Interceptor): void {
    intercept(object, name, interceptor, this.isTracing);
  }

  /** The owner's calls that are still being traced. */
  callsOf(owner: Owner): TracedCall[] {
    return owner.calls.filter((call) => this.open.has(call));
  }

  /** A failure of ours must never reach the page's code, which is what is running. */
  report(report: Report, owner = this.current()): void {
    try {
      for (const call of this.callsOf(owner)) report(call, owner.sure ? undefined : true);
    } catch {
      for (const call of this.callsOf(owner)) call.add({ kind: 'full' });
    }
  }

  /** Counts something as the owner's pending work. Gives the function that ends it. */
  begin(owner: Owner): () => void {
    const [call] = owner.sure ? this.callsOf(owner) : [];
    return call?.work.begin({}) ?? (() => {});
  }

  /** Traces a request. Gives the function that updates it. */
  request(
    start: RequestStart & { leavesPage?: boolean },
    owner = this.current(),
  ): (change: Partial<TracedRequest>) => void {
    const updates: ((change: Partial<TracedRequest>) => void)[] = [];
    // Such an address is not a request, and may hold a body.
    if (!/^(?:data|blob|javascript):/i.test(start.url)) {
      this.report((call, unsure) => {
        const { body } = bodyOf(start.body);
        const requestBody = body ? shownBody(body) : undefined;
        const request = { ...describeRequest(start), requestBody, sentFrom: pageStack(), unsure };
        updates.push(call.addRequest(request, start.leavesPage));
      }, owner);
    }
    return (change) => updates.forEach((update) => update(change));
  }

  /**
   * A tool came or went or, with no name, the page navigated. The host sees that for itself, and is
   * told only whether each call is known to have caused it.
   */
  changed(tool?: string, owner = this.current()): void {
    if (!owner.sure) return;
    for (const call of this.open) {
      const part: TracePart = { kind: 'change', tool, isOwn: owner === call.owner };
      call.add(part, `change ${part.isOwn}`, JSON.stringify(part));
    }
  }
}

/** The absolute address that a request's first argument stands for. */
export function addressOf(given: unknown): string {
  const isAddress = typeof given === 'string' || given instanceof URL;
  return (isAddress && URL.parse(given, document.baseURI)?.href) || 'an unknown address';
}
