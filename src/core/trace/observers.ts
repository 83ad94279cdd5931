import type { Observer, ObserverContext } from '../calls/observers.ts';
import type { CallRecord } from '../calls/record.ts';
import { isJsonObject } from '../json/value.ts';
import type { Masker } from '../secrets/masker.ts';
import { maskTrace } from '../calls/mask-record.ts';
import type { SourceMaps } from '../source-maps/source-maps.ts';
import { outputFinding, writeFinding } from './findings.ts';
import type { CallFinding, Trace } from '../tools/trace.ts';

export interface ObserverOptions {
  /** Resolves once the user has seen the result, so that work on its trace cannot delay that. */
  resultShown?: () => Promise<void>;
  masker?: () => Masker | Promise<Masker>;
  sourceMaps?: () => SourceMaps | undefined | Promise<SourceMaps | undefined>;
}

/** The observers of every call, in the panel and in the CLI. */
export function callObservers(options: ObserverOptions = {}): Observer[] {
  return [traceCall(options), checkOutput, mapError(options)];
}

export const OBSERVERS: readonly Observer[] = callObservers();

/** Records what a call did, and marks a read or a dry run that wrote. */
function traceCall({ masker, sourceMaps, resultShown }: ObserverOptions): Observer {
  return ({ call, tool, host, quick, signal, settled }) => {
    const watch = host.watch?.(call.id, { quick });
    if (!watch) return undefined;
    let scope: Masker | undefined;

    return async ({ outcome, sent }, update) => {
      const fillIn = async (seen: Trace): Promise<void> => {
        if (watch.isPartial && Object.keys(seen).length === 0) return;
        if (masker && !scope && Object.keys(seen).length > 0) {
          scope = (await masker()).scope();
          scope.learnArguments(tool, call.args);
        }
        update((record) => withTrace(record, seen, scope));
      };
      // An empty trace says that nothing happened, which is known only at the end.
      const showSoFar = async (seen: Trace): Promise<void> => {
        if (!quick && Object.keys(seen).length > 0) await fillIn(seen);
      };
      let trace: Trace;
      try {
        // A call that was stopped or timed out has kept its caller waiting for long enough.
        if (sent && outcome !== 'cancelled' && outcome !== 'timeout') {
          if (!quick) await resultShown?.();
          await showSoFar(watch.trace());
          await watch.ownWorkEnded(signal);
          await showSoFar(watch.trace());
          await settled();
        }
      } finally {
        trace = watch.close();
      }
      if (!sent) return;
      const complete = async (seen: Trace): Promise<void> => {
        if (seen.errors) await showSoFar(seen);
        const maps = seen.errors && (await sourceMaps?.());
        await fillIn(maps ? await withOriginalStacks(seen, maps) : seen);
      };
      let completing = complete(trace);
      watch.onLate?.(
        (late) => void (completing = completing.then(() => complete(late)).catch(() => {})),
      );
      await completing;
    };
  };
}

/** Marks a result that breaks its tool's `outputSchema`. */
function checkOutput({
  call,
  tool: { outputSchema },
  validate,
}: ObserverContext): ReturnType<Observer> {
  // The result of a dry run or a rehearsal need not have the shape of a real one.
  if (!isJsonObject(outputSchema) || call.dryRun || call.rehearsed) return undefined;
  return async ({ outcome, result }, update) => {
    if (outcome !== 'ok' || result === undefined) return;
    const finding = await outputFinding(result, (value) => validate(outputSchema, value)).catch(
      (cause: unknown) => {
        throw new Error('its result could not be checked against the outputSchema.', { cause });
      },
    );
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
  return () =>
    async ({ error }, update) => {
      const mapped = error?.stack && (await (await sourceMaps?.())?.error(error));
      if (mapped) update((record) => ({ ...record, ...mapped }));
    };
}

async function withOriginalStacks(trace: Trace, maps: SourceMaps): Promise<Trace> {
  const errors = trace.errors!.map(async (error) => {
    const { stack } = await maps.stack(error.stack);
    return { ...error, stack };
  });
  return { ...trace, errors: await Promise.all(errors) };
}

function withTrace(record: CallRecord, seen: Trace, scope: Masker | undefined): CallRecord {
  const trace = scope ? maskTrace(scope, seen) : seen;
  if (JSON.stringify(trace) === JSON.stringify(record.trace)) return record;
  const wrote = writeFinding({ ...record, trace });
  // A result that came of a made-up answer says nothing of its tool.
  const others = (record.findings ?? []).filter(
    ({ rule }) => rule === 'output-mismatch' && !wrote?.held,
  );
  return withFindings({ ...record, trace }, wrote ? [wrote, ...others] : others);
}

function withFindings(record: CallRecord, findings: CallFinding[]): CallRecord {
  return { ...record, findings: findings.length > 0 ? findings : undefined };
}
