import type { CallToolResult } from '@modelcontextprotocol/server';
import { framesOf, innerErrorsOf } from '../../../../core/calls/error-text.ts';
import type { CallRecord } from '../../../../core/calls/record.ts';
import { maskRecord } from '../../../../core/calls/mask-record.ts';
import type { ThrownError } from '../../../../core/tools/host.ts';
import { placeText, type SourcePlace } from '../../../../core/tools/source-place.ts';
import type { Tool } from '../../../../core/tools/tool.ts';
import { detailsOf, linesOf, UNSURE } from '../../../../core/calls/trace/lines.ts';
import { commandMasker } from '../../../masker.ts';
import { plainLine } from '../../../output.ts';
import { textBlock, toCallResult } from '../call-result.ts';
import { clip } from '../../../../core/base/text.ts';
import { ANSWER_CHARS, fitting, indented, line, ownFrames } from './text.ts';

const TRACE_CHARS = 3000;
const SOURCE_LINE_CHARS = 200;

/** A call's result, and after it what its developer needs: where it failed, and what the page did. */
export function debugResult(record: CallRecord, tool: Tool): CallToolResult {
  const result = toCallResult(record, tool, ANSWER_CHARS);
  const masked = maskRecord(commandMasker, tool, record).record;
  const { location, error, agentError, findings = [] } = masked;
  const lines = [
    ...(location ? placeLines(location) : []),
    ...(error ? stackLines(error) : []),
    ...(agentError ? [`An agent in the browser gets only: ${line(agentError)}`] : []),
    ...traceLines(masked),
    ...findings.map(({ severity, rule, message }) => `${severity} ${rule}: ${line(message)}`),
  ];
  if (lines.length === 0) return result;
  return { ...result, content: [...result.content, textBlock(lines.join('\n'))] };
}

function placeLines(place: SourcePlace): string[] {
  const { firstLine = 1, lines = [] } = place.excerpt ?? {};
  const excerpt = lines.map((text, at) => {
    const mark = firstLine + at === place.line ? '>' : ' ';
    return `${mark} ${firstLine + at} | ${clip(plainLine(text), SOURCE_LINE_CHARS)}`;
  });
  return [`Thrown at ${line(placeText(place))}`, ...excerpt];
}

/** A wrapper that caught a throw has no stack of its own, so its cause is shown. */
function stackLines(error: ThrownError): string[] {
  const frames = framesOf(error);
  if (frames.length > 0) return ['Stack:', ...indented(ownFrames(frames))];
  const [, inner] = innerErrorsOf(error).at(-1) ?? [];
  return inner
    ? [`Caused by ${line(`${inner.name}: ${inner.message}`)}`, ...stackLines(inner)]
    : [];
}

/** Dialogs are left out, because every result tells of them already. */
function traceLines({ trace = {}, origin }: CallRecord): string[] {
  const entries = linesOf(trace, origin)
    .filter(({ kind }) => kind !== 'dialog')
    .flatMap(({ label, text, detail, unsure, frames = [], request }) => {
      const parts = [label, clip(text, 300), detail, ownFrames(frames)[0], unsure && `(${UNSURE})`];
      const details = indented(request ? detailsOf(request) : []).map((each) => `  ${each}`);
      return [...indented([parts.filter(Boolean).join(' ')]), ...details];
    });
  const lines = [...entries, ...indented(trace.notes ?? [])];
  return lines.length > 0 ? ['Trace:', ...fitting(lines, 'line', TRACE_CHARS)] : [];
}
