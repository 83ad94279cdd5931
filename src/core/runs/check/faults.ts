import type { Outgoing } from '../../calls/guard/outgoing.ts';
import { describeRequest } from '../../calls/trace/describe-request.ts';
import { isTelemetry, judgeRequest, judgeSent, requestEvidence } from '../../calls/trace/writes.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { withoutQuery } from '../../base/sites.ts';
import type { HeldAnswer } from '../../tools/guarding.ts';
import type { TracedRequest } from '../../tools/trace.ts';
import type { Attempt } from './rule.ts';
import { hiddenFailure } from './rules/failures.ts';
import { ignoresCancel } from './rules/sequences.ts';
import type { ToolHistory } from './tool-history.ts';
import type { Trials } from './trials.ts';

/** A 401 may sign the page out, so it comes last. */
const FAULTS: HeldAnswer[] = [500, 'offline', 401];
export const CANCEL_AFTER_MS = 250;

/** The requests of a call whose answers it can wait for. */
function awaitedIn({ record }: Attempt): TracedRequest[] {
  return (record.trace?.requests ?? []).filter(
    (each) =>
      ['fetch', 'xhr'].includes(each.kind) &&
      !each.unsure &&
      !each.background &&
      !isTelemetry(each),
  );
}

/** Whether a tool was seen to ask a server, and so can be given a failure. */
export function asksServer({ answers, wasHeld, traffic }: ToolHistory): boolean {
  return (
    wasHeld || traffic.asked > 0 || answers.real.some((attempt) => awaitedIn(attempt).length > 0)
  );
}

/** Answers a tool's requests with each kind of failure, in a copy of its page, and sees whether it tells. */
export async function injectFaults(trials: Trials): Promise<void> {
  const { history, caller, inputs } = trials;
  const args = inputs.base ?? history.base ?? (await inputs.likely())[0]!;
  const held: Outgoing[] = [];
  const onHeld = (request: Outgoing): unknown => held.push(request);
  // A read's success is known already. A write's may not be, or may have used up its input.
  const usual = caller.isRead ? undefined : await trials.send(args, { fault: 200, onHeld });
  if (usual && awaitedIn(usual).length > 0 && trials.isSuccess(usual))
    history.keepAnswer('madeUp', usual);
  reviewRealFailure(trials);

  let waits: boolean | undefined;
  for (const fault of usual && awaitedIn(usual).length === 0 ? [] : FAULTS) {
    if (fault === 401 && usual && awaitedIn(usual).slice(1).some(judgeSent))
      await cancelMidway(trials, usual);
    const attempt = await trials.send(args, { fault, onHeld });
    // A tool that tries again and again would take its whole time limit for each fault.
    if (attempt.record.outcome === 'timeout' || awaitedIn(attempt).length === 0) break;
    const onlyReads = caller.isRead || !awaitedIn(attempt).some(judgeSent);
    // A tool that shows a page need not answer for what that page then loads.
    if (
      onlyReads &&
      hiddenFailure.judge(attempt) &&
      !(waits ??= await waitsForAnswer(trials, args))
    )
      break;
    trials.judge(attempt, [hiddenFailure]);
  }
  const own = held.filter((request) => !isTelemetry(describeRequest(request)));
  history.request = own.find((request) => judgeRequest(describeRequest(request))) ?? own[0];
}

async function waitsForAnswer(trials: Trials, args: JsonObject): Promise<boolean> {
  const { record } = await trials.send(args, { fault: 'hang', cancelAfterMs: CANCEL_AFTER_MS });
  return record.outcome !== 'ok';
}

/** A tool whose server always failed had no success to be compared with, until now. */
function reviewRealFailure(trials: Trials): void {
  const { cases } = trials.history;
  const found = cases.get(hiddenFailure);
  if (!found || found.attempt.isLikeSuccess !== undefined) return;
  const observation = hiddenFailure.judge(trials.compare(found.attempt));
  if (observation) found.observation = observation;
  else cases.delete(hiddenFailure);
}

/** Leaves the first request hanging, cancels the call, and only then lets that request succeed. */
async function cancelMidway(trials: Trials, { args }: Attempt): Promise<void> {
  const attempt = await trials.send(args, { fault: 'hang', cancelAfterMs: CANCEL_AFTER_MS });
  const late = attempt.record.outcome === 'cancelled' ? awaitedIn(attempt).filter(judgeSent) : [];
  if (late.length === 0) return;
  const evidence = late.map(
    (each) => `After the cancel: ${requestEvidence({ ...each, url: withoutQuery(each.url) })}`,
  );
  const message = 'It goes on to write after its call has been cancelled.';
  trials.report(
    ignoresCancel,
    { severity: 'warning', message, evidence: [...new Set(evidence)] },
    attempt,
  );
}
