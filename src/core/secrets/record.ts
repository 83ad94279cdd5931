import type { CallRecord } from '../calls/record.ts';
import type { Trace } from '../tools/trace.ts';
import type { SourcePlace } from '../tools/source-place.ts';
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
  const { frame, error, problems, trace, findings, location } = record;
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
    location: location && maskPlace(scope, location),
    problems: problems?.map((problem) => ({ ...problem, message: scope.text(problem.message) })),
    agentError: scope.text(record.agentError),
    note: scope.text(record.note),
    trace: trace && maskTrace(scope, trace),
    findings: findings?.map((finding) => ({ ...finding, message: scope.text(finding.message) })),
  };
  return { record: masked, passwords };
}

function maskPlace(scope: Masker, { file, excerpt, ...place }: SourcePlace): SourcePlace {
  const masked = excerpt && { ...excerpt, lines: scope.value(excerpt.lines) };
  return { file: scope.text(file), ...place, excerpt: masked };
}

/** Masks the texts that come from the page. A secret in one URL is also masked in the others. */
export function maskTrace(scope: Masker, trace: Trace): Trace {
  for (const { url } of trace.requests ?? []) scope.learnText(url);
  const mask = <Part>(parts: Part[], ...keys: (keyof Part)[]): Part[] =>
    parts.map((part) => {
      const masked = { ...part };
      for (const key of keys) if (key in (part as object)) masked[key] = scope.value(part[key]);
      return masked;
    });
  const { requests, errors, dialogs, storage, tools, navigatedTo } = trace;
  return {
    ...trace,
    ...(requests && { requests: mask(requests, 'url') }),
    ...(errors && { errors: mask(errors, 'message', 'stack') }),
    ...(dialogs && { dialogs: mask(dialogs, 'message', 'answer') }),
    ...(storage && { storage: mask(storage, 'key') }),
    ...(tools && { tools: scope.value(tools) }),
    ...(navigatedTo && { navigatedTo: scope.text(navigatedTo) }),
  };
}
