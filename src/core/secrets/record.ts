import type { CallRecord } from '../calls/record.ts';
import type { Password } from './arguments.ts';
import type { SecretHints } from './fields.ts';
import type { Masker } from './masker.ts';

/** A call that is safe to store or report, and the values that were taken out of its arguments. */
export function maskRecord(
  masker: Masker,
  tool: SecretHints,
  record: CallRecord,
): { record: CallRecord; passwords: Password[] } {
  const scope = masker.scope();
  const { frame, error, problems, trace } = record;
  scope.learnText(record.url);
  scope.learnText(frame?.url ?? '');
  const { args, passwords } = scope.split(tool, record.args);
  const masked: CallRecord = {
    ...record,
    args,
    url: scope.text(record.url),
    frame: frame && { ...frame, url: scope.text(frame.url) },
    result: scope.text(record.result),
    error: scope.value(error),
    problems: problems?.map((problem) => ({ ...problem, message: scope.text(problem.message) })),
    agentError: scope.text(record.agentError),
    note: scope.text(record.note),
    trace: trace && {
      ...scope.value(trace),
      dialogs: trace.dialogs?.map(({ type, ...said }) => ({ type, ...scope.value(said) })),
    },
  };
  return { record: masked, passwords };
}
