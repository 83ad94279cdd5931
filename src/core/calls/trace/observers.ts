import {
  learnAnswers,
  learnLogin,
  learnOutcome,
  learnTyped,
  scopeOfCall,
} from '../call-secrets.ts';
import type { Observer, ObserverContext } from '../observers.ts';
import type { CallRecord } from '../record.ts';
import { isJsonObject } from '../../base/json/value.ts';
import type { Masker } from '../../secrets/masker.ts';
import type { SourceMaps } from '../source-maps/source-maps.ts';
import { declaredEffect } from '../../tools/effect.ts';
import type { Tool } from '../../tools/tool.ts';
import { hasFailed, type CallFinding, type Trace, type TracedRequest } from '../../tools/trace.ts';
import { failureFinding, outputFinding, writeFinding } from './findings.ts';
import { maskTrace, type Purpose } from '../mask-trace.ts';
import { judgeWrites } from './writes.ts';

export interface ObserverOptions {
  masker: () => Masker | Promise<Masker>;
  /** Resolves once the user has seen the result, so that work on its trace cannot delay that. */
  resultShown?: () => Promise<void>;
  sourceMaps?: () => SourceMaps | undefined | Promise<SourceMaps | undefined>;
  /** What the records' traces are for. The default is `stored`. */
  purpose?: Purpose;
}

/** The observers of every call, in the panel and in the CLI. */
export function callObservers(options: ObserverOptions): Observer[] {
  return [traceCall(options), checkOutput, mapError(options)];
}

/** Learns a call's secrets, records what it did, and marks what that shows to be wrong. */
function traceCall(options: ObserverOptions): Observer {
  const { sourceMaps, resultShown, purpose = 'stored' } = options;
  return ({ call, tool, host, quick, signal, settled }) => {
    const watch = host.watch?.(call.id, { quick });

    return async (ended, update) => {
      const { outcome, sent } = ended;
      // A call that was stopped or timed out has kept its caller waiting for long enough.
      const mayWait = sent && outcome !== 'cancelled' && outcome !== 'timeout';
      let masker: Masker;
      const fillIn = (seen: Trace): void => {
        if (!watch || (watch.isPartial && Object.keys(seen).length === 0)) return;
        learnTyped(masker, host);
        learnAnswers(masker, call, seen);
        const trace = maskTrace(scopeOfCall(masker, tool, call), seen, purpose);
        update((record) => withTrace(record, trace, tool));
      };
      // An empty trace says that nothing happened, which is known only at the end.
      const showSoFar = (seen: Trace = {}): void => {
        if (!quick && Object.keys(seen).length > 0) fillIn(seen);
      };
      let trace: Trace;
      try {
        if (mayWait && !quick) await resultShown?.();
        masker = await options.masker();
        learnTyped(masker, host);
        learnOutcome(masker, ended);
        if (mayWait) {
          await learnLogin(masker, host, !quick);
          const early = watch?.trace();
          showSoFar(early);
          await watch?.ownWorkEnded(signal);
          showSoFar(watch?.trace());
          await settled();
          await learnLogin(masker, host, mayHaveSignedIn(watch?.trace(), quick ? {} : early));
        }
      } finally {
        trace = watch?.close() ?? {};
      }
      if (!sent) return;
      const complete = async (
        seen: Trace,
        show: (seen: Trace) => void = showSoFar,
      ): Promise<void> => {
        const wanted = placesWanted(seen, quick);
        if (wanted) show(seen);
        const maps = wanted && (await sourceMaps?.());
        fillIn(maps ? await withOriginalPlaces(seen, maps, tool, quick) : seen);
      };
      let completing = complete(trace);
      // A run may end before the source maps have loaded, and must still learn of a late write.
      watch?.onLate?.(
        (late) => void (completing = completing.then(() => complete(late, fillIn)).catch(() => {})),
      );
      await completing;
    };
  };
}

/** Whether a call has done something that can change a login, since its login was last read. */
function mayHaveSignedIn(now: Trace = {}, before: Trace = {}): boolean {
  const changes = ({ requests = [], storage = [] }: Trace): number =>
    requests.filter(({ method, held, pending }) => method !== 'GET' && !held && !pending).length +
    storage.filter(({ held }) => !held).length;
  return changes(now) > changes(before);
}

/** Marks a result that breaks its tool's `outputSchema`. */
function checkOutput({
  call,
  tool: { outputSchema, source },
  validate,
}: ObserverContext): ReturnType<Observer> {
  // The result of a dry run or a rehearsal need not have the shape of a real one.
  if (!isJsonObject(outputSchema) || call.dryRun || call.rehearsed) return undefined;
  return async ({ outcome, result }, update) => {
    if (outcome !== 'ok' || result === undefined) return;
    const finding = await outputFinding(
      result,
      (value) => validate(outputSchema, value),
      source,
    ).catch((cause: unknown) => {
      throw new Error('its result could not be checked against the outputSchema.', { cause });
    });
    if (!finding) return;
    update((record) =>
      record.findings?.some(({ held }) => held)
        ? record
        : withFindings(record, [...(record.findings ?? []), finding]),
    );
  };
}

/** Puts original files and lines into the stacks of what a call threw. */
function mapError({ sourceMaps }: ObserverOptions): Observer {
  return ({ tool }) =>
    async ({ error }, update) => {
      const mapped = error?.stack && (await (await sourceMaps?.())?.error(error, tool.name));
      if (mapped) update((record) => ({ ...record, ...mapped }));
    };
}

/** Nobody looks at most requests of a quick call, so only those that failed or were held get a line. */
function isLocated(request: TracedRequest, quick: boolean): boolean {
  return Boolean(request.sentFrom) && (!quick || hasFailed(request) || request.held === true);
}

function placesWanted({ errors, requests }: Trace, quick: boolean): boolean {
  return errors !== undefined || requests?.some((each) => isLocated(each, quick)) === true;
}

async function withOriginalPlaces(
  trace: Trace,
  maps: SourceMaps,
  { name }: Tool,
  quick: boolean,
): Promise<Trace> {
  const errors = trace.errors?.map(async (error) => {
    const { stack } = await maps.stack(error.stack, name);
    return { ...error, stack };
  });
  const requests = trace.requests?.map(async (request) =>
    isLocated(request, quick)
      ? { ...request, location: await maps.sender(request.sentFrom!, name) }
      : request,
  );
  return {
    ...trace,
    ...(errors && { errors: await Promise.all(errors) }),
    ...(requests && { requests: await Promise.all(requests) }),
  };
}

function withTrace(record: CallRecord, { page, ...rest }: Trace, tool: Tool): CallRecord {
  const isNews =
    page && (page.added.length + page.removed.length > 0 || isRealWrite(record, rest, tool));
  const trace = isNews ? { ...rest, page } : rest;
  if (JSON.stringify(trace) === JSON.stringify(record.trace)) return record;
  const traced = { ...record, trace };
  const [wrote, hid] = [writeFinding(traced), failureFinding(traced)];
  // A result that came of a made-up answer says nothing of its tool.
  const others = (record.findings ?? []).filter(
    ({ rule }) => rule === 'output-mismatch' && !wrote?.held,
  );
  return withFindings(traced, [wrote ?? [], hid ?? [], others].flat());
}

/** Only of a write that went through is it worth saying that the page does not show it. */
function isRealWrite(
  { outcome, dryRun, rehearsed }: CallRecord,
  trace: Trace,
  tool: Tool,
): boolean {
  const wasDeclined = trace.dialogs?.some(({ type, answer }) => type !== 'alert' && !answer);
  if (outcome !== 'ok' || dryRun || rehearsed || wasDeclined) return false;
  if (trace.requests?.some((request) => request.held ?? hasFailed(request))) return false;
  const declared = declaredEffect(tool);
  return declared ? declared !== 'read' : judgeWrites(trace) !== undefined;
}

function withFindings(record: CallRecord, findings: CallFinding[]): CallRecord {
  return { ...record, findings: findings.length > 0 ? findings : undefined };
}
