import { mayBeRefusal } from '../refusal.ts';
import type { CallRecord } from '../record.ts';
import { tryParseJson } from '../../base/json/try-parse.ts';
import { describeProblem, ownValue, type Json, type Problem } from '../../base/json/value.ts';
import { clip, count } from '../../base/text.ts';
import type { ToolSource } from '../../tools/tool.ts';
import { hasFailed, type CallFinding, type TracedRequest } from '../../tools/trace.ts';
import { bodyLine, failedRequests, isNotFound } from './failures.ts';
import { judgeRequest, judgeWrites, readAdvice, readLinesOf } from './writes.ts';

const MAX_PROBLEMS = 3;

/** Finds that a read or a dry run wrote. */
export function writeFinding(
  call: Pick<CallRecord, 'effect' | 'dryRun' | 'trace' | 'rehearsed' | 'origin'>,
): CallFinding | undefined {
  const verdict = (call.dryRun || call.effect === 'read') && judgeWrites(call.trace);
  if (!verdict) return undefined;
  const isProven = verdict.certainty === 'proof';
  // A rehearsal also holds searches, and requests that say that they are a dry run.
  if (call.rehearsed && (!isProven || call.dryRun)) return undefined;
  const who = call.dryRun ? 'This dry run' : 'This tool is marked as a read, but it';
  const did = verdict.isHeld
    ? ['tried to write', 'tried to write, or so it seems']
    : ['wrote', 'may have written'];
  const advice = isProven ? '' : readAdvice(suspectedReads(call));
  return {
    rule: call.dryRun ? 'dry-run-writes' : 'read-writes',
    severity: isProven ? 'error' : 'warning',
    message: `${who} ${did[isProven ? 0 : 1]}: ${verdict.evidence.join(', ')}. ${advice}`.trim(),
    ...(verdict.isHeld && { held: true }),
  };
}

/** Finds that a call reports success although its own request failed. */
export function failureFinding(call: CallRecord): CallFinding | undefined {
  const { outcome, result, trace, rehearsed } = call;
  if (outcome !== 'ok') return undefined;
  const requests = trace?.requests ?? [];
  // A call may look for something, and go on to make it.
  const wentOn = (request: TracedRequest): boolean =>
    request.method === 'DELETE' ||
    requests.slice(requests.indexOf(request)).some((each) => !hasFailed(each));
  const failed = failedRequests(trace).filter(
    (request) => (rehearsed || !request.held) && !(isNotFound(request) && wentOn(request)),
  );
  const first = failed.find((request) => judgeRequest(request)) ?? failed[0];
  if (!first || mayBeRefusal(result) || (isNotFound(first) && result === '[]')) return undefined;
  const { method, url, status, responseBody } = first;
  const reason = responseBody ? `: ${clip(bodyLine(responseBody), 200)}` : '.';
  return {
    rule: 'hidden-failure',
    severity: judgeRequest(first) ? 'error' : 'warning',
    message: `The tool reports success, but ${method} ${clip(url, 300)} ${status ? `got ${status}` : 'failed'}${reason}`,
  };
}

/** The lines of `readRequests` that would allow the held requests that a call is suspected for. */
export function suspectedReads({ trace, origin }: Pick<CallRecord, 'trace' | 'origin'>): string[] {
  return readLinesOf(trace?.requests?.filter(judgeRequest) ?? [], origin);
}

/** Finds that a result breaks its `outputSchema`, which describes the whole of it. */
export async function outputFinding(
  result: string,
  validate: (value: Json) => Promise<Problem[]>,
  source?: ToolSource,
): Promise<CallFinding | undefined> {
  let closest: Problem[] = [];
  for (const value of readingsOf(result, source)) {
    const problems = await validate(value);
    if (problems.length === 0) return undefined;
    if (closest.length === 0) closest = problems;
  }
  const shown = closest.slice(0, MAX_PROBLEMS).map((each) => clip(describeProblem(each), 300));
  const more = closest.length - shown.length;
  if (more > 0) shown.push(`And ${count(more, 'more problem')}.`);
  const message = `The result does not match the tool’s outputSchema. ${shown.join(' ')}`;
  return { rule: 'output-mismatch', severity: 'error', message };
}

/** The values that a result's text can stand for, the likeliest first. */
function readingsOf(text: string, source: ToolSource | undefined): Json[] {
  const value = tryParseJson(text);
  if (value === undefined) return [text];
  // A tool that returns the string "12" and one that returns the number give the same text.
  if (typeof value !== 'object' || value === null) return [value, text];
  // A polyfill follows MCP, where the schema describes this part.
  const part = source === 'polyfill' ? ownValue(value, 'structuredContent') : undefined;
  return part === undefined ? [value] : [part, value];
}
