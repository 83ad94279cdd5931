import type { Observer } from '../calls/observers.ts';
import type { CallRecord } from '../calls/record.ts';
import { isJsonObject } from '../json/value.ts';
import { outputFinding, writeFinding } from './findings.ts';
import type { CallFinding, Trace } from '../tools/trace.ts';

/** Records what a call did, and marks a read or a dry run that wrote. */
const traceCall: Observer = ({ call, host, quick, signal, settled }) => {
  const watch = host.watch?.(call.id, { quick });
  if (!watch) return undefined;
  return async (_, update) => {
    const fillIn = (): void => update((record) => withTrace(record, watch.trace()));
    try {
      if (!quick) fillIn();
      await watch.ownWorkEnded(signal);
      if (!quick) fillIn();
      await settled();
      fillIn();
    } finally {
      watch.close();
    }
  };
};

/** Marks a result that breaks its tool's `outputSchema`. */
const checkOutput: Observer = ({ call, tool: { outputSchema }, validate }) => {
  // A dry run describes what would happen, which need not have the shape of a real result.
  if (!isJsonObject(outputSchema) || call.dryRun) return undefined;
  return async ({ outcome, result }, update) => {
    if (outcome !== 'ok' || result === undefined) return;
    const finding = await outputFinding(result, (value) => validate(outputSchema, value)).catch(
      (error: unknown) => {
        throw new Error('its result could not be checked against the outputSchema.', {
          cause: error,
        });
      },
    );
    if (finding) update((record) => withFindings(record, [...(record.findings ?? []), finding]));
  };
};

/** The observers of every call, in the panel and in the CLI. */
export const OBSERVERS: readonly Observer[] = [traceCall, checkOutput];

function withTrace(record: CallRecord, seen: Trace): CallRecord {
  const trace = { ...record.trace, ...seen };
  if (JSON.stringify(trace) === JSON.stringify(record.trace)) return record;
  const wrote = writeFinding({ ...record, trace });
  const others = record.findings?.filter(({ rule }) => rule === 'output-mismatch') ?? [];
  return withFindings({ ...record, trace }, wrote ? [wrote, ...others] : others);
}

function withFindings(record: CallRecord, findings: CallFinding[]): CallRecord {
  return { ...record, findings: findings.length > 0 ? findings : undefined };
}
