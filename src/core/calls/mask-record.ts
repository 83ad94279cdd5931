import type { Password } from '../secrets/arguments.ts';
import type { SecretHints } from '../secrets/fields.ts';
import type { Masked } from '../secrets/masked.ts';
import type { Masker } from '../secrets/masker.ts';
import type { ThrownError } from '../tools/host.ts';
import { maskPlace, maskTrace } from './mask-trace.ts';
import { learnOutcome, scopeOfCall } from './call-secrets.ts';
import type { CallRecord } from './record.ts';

/** A call that is safe to store or report, and the values that were taken out of its arguments. */
export function maskRecord(
  masker: Masker,
  tool: SecretHints,
  record: CallRecord,
): { record: Masked<CallRecord>; passwords: Password[] } {
  const scope = scopeOfCall(masker, tool, record);
  learnOutcome(masker, record);
  const { frame, error, problems, findings, location } = record;
  // The trace comes first, since its bodies may have secrets that the result repeats.
  const trace = record.trace && maskTrace(scope, record.trace, 'stored');
  const { args, passwords } = scope.split(tool, record.args);
  const masked: CallRecord = {
    ...record,
    args,
    url: scope.text(record.url),
    frame: frame && { ...frame, url: scope.text(frame.url) },
    result: scope.text(record.result),
    error: scope.value(error),
    location: location && maskPlace(scope, location),
    problems: problems?.map((problem) => ({ ...problem, message: scope.text(problem.message) })),
    agentError: scope.text(record.agentError),
    note: scope.text(record.note),
    trace,
    findings: findings?.map((finding) => ({ ...finding, message: scope.text(finding.message) })),
  };
  return { record: masked as Masked<CallRecord>, passwords };
}

/** A call as it goes back to whoever made it. What they sent and what the tool said stay whole. */
export function liveRecord(masker: Masker, record: CallRecord): CallRecord {
  const { args, result, error, agentError } = record;
  const { record: masked } = maskRecord(masker, {}, { ...record, args: {}, result: undefined });
  return {
    ...masked,
    args,
    result,
    agentError,
    error: error && withStacksOf(masked.error!, error),
  };
}

function withStacksOf(masked: ThrownError, error: ThrownError): ThrownError {
  return {
    ...error,
    stack: masked.stack,
    cause: error.cause && withStacksOf(masked.cause!, error.cause),
    errors: error.errors?.map((inner, at) => withStacksOf(masked.errors![at]!, inner)),
  };
}
