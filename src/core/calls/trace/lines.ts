import { dialogText, framesOf } from '../error-text.ts';
import { placeText } from '../../tools/source-place.ts';
import {
  hasFailed,
  type CallFinding,
  type PageChange,
  type Trace,
  type TracedRequest,
} from '../../tools/trace.ts';
import { exchangeOf } from './failures.ts';
import { AREA_NAMES } from './writes.ts';

/** One entry of a trace, in the words that the panel and the CLI share. */
export interface TraceLine {
  kind: 'request' | 'error' | 'dialog' | 'storage' | 'tools' | 'page' | 'navigation';
  /** A word or two that start the line, such as a request's method. */
  label: string;
  text: string;
  /** What ends the line, such as a request's status. */
  detail?: string;
  isFailure?: boolean;
  unsure?: boolean;
  frames?: string[];
  request?: TracedRequest;
}

export const UNSURE = 'may not be this call’s';

const UNCHANGED = 'Nothing changed: no text, element or field shows this write.';

/** A finding in a word or two, for a badge. */
export function findingLabel({ rule, severity, held }: Omit<CallFinding, 'message'>): string {
  if (rule === 'output-mismatch') return 'wrong output';
  if (rule === 'hidden-failure') return 'request failed';
  if (held) return 'write held';
  return severity === 'error' ? 'wrote' : 'may have written';
}

/** Addresses on the given origin are shown as paths. */
export function linesOf(trace: Trace, origin: string): TraceLine[] {
  const { requests = [], errors = [], dialogs = [], storage = [], tools, navigatedTo } = trace;
  const short = (url: string): string =>
    url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
  const lines: TraceLine[] = [];
  for (const request of requests) {
    const { method: label, url, unsure } = request;
    const answer = { detail: detailOf(request), isFailure: !request.held && hasFailed(request) };
    lines.push({ kind: 'request', label, text: short(url), ...answer, unsure, request });
  }
  for (const { kind, message, stack, unsure } of errors) {
    const label = kind === 'console' ? 'Console' : 'Uncaught';
    const frames = framesOf({ name: '', message, stack }).map((frame) => frame.trim());
    lines.push({ kind: 'error', label, text: message, isFailure: true, unsure, frames });
  }
  for (const dialog of dialogs) {
    lines.push({
      kind: 'dialog',
      label: 'Dialog',
      text: dialogText(dialog),
      unsure: dialog.unsure,
    });
  }
  for (const { area, key, removed, unsure, held } of storage) {
    const label = removed ? 'Removed' : 'Stored';
    const detail = AREA_NAMES[area] + (held ? ' · held' : '');
    lines.push({ kind: 'storage', label, text: key, detail, unsure });
  }
  for (const [label, names = []] of [
    ['Gained', tools?.added],
    ['Lost', tools?.removed],
  ] as const) {
    const detail = names.length === 1 ? 'tool' : 'tools';
    if (names.length > 0) lines.push({ kind: 'tools', label, text: names.join(', '), detail });
  }
  for (const { name, reason } of trace.refusals ?? []) {
    lines.push({ kind: 'tools', label: 'Refused', text: `${name}: ${reason}`, isFailure: true });
  }
  if (trace.page) lines.push(...pageLines(trace.page));
  if (navigatedTo) lines.push({ kind: 'navigation', label: 'Went to', text: short(navigatedTo) });
  return withoutRepeats(lines);
}

/** What a request sent and, if it failed, the server's reason and the line that sent it. */
export function detailsOf(request: TracedRequest): string[] {
  const { location, held } = request;
  const isOfInterest = location && hasFailed(request) && !held;
  return [...exchangeOf(request), ...(isOfInterest ? [`At: ${placeText(location)}`] : [])];
}

function pageLines({ added, removed }: PageChange): TraceLine[] {
  if (added.length + removed.length === 0)
    return [{ kind: 'page', label: 'Page', text: UNCHANGED }];
  const lineOf = (label: string, texts: string[]): TraceLine[] =>
    texts.length > 0
      ? [{ kind: 'page', label, text: texts.map((text) => `“${text}”`).join(', ') }]
      : [];
  return [...lineOf('Appeared', added), ...lineOf('Vanished', removed)];
}

/** Folds equal lines that follow each other into one, as the console does. */
function withoutRepeats(lines: TraceLine[]): TraceLine[] {
  const texts = lines.map((line) =>
    JSON.stringify({ ...line, request: { ...line.request, durationMs: undefined } }),
  );
  return lines.flatMap((line, index) => {
    if (texts[index] === texts[index - 1]) return [];
    let times = 1;
    while (texts[index + times] === texts[index]) times++;
    const detail = [line.detail, `${times} times`].filter(Boolean).join(' · ');
    return times > 1 ? { ...line, detail } : line;
  });
}

function detailOf(request: TracedRequest): string {
  const { kind, graphql, status, failure, pending, held, polls } = request;
  const isPlain = kind === 'fetch' || kind === 'xhr';
  const answer = status ?? failure ?? (pending && 'no answer yet');
  const end = held ? `held${typeof answer === 'number' ? `, answered ${answer}` : ''}` : answer;
  return [!isPlain && kind, graphql, end, polls && `polling, ${polls} times`]
    .filter(Boolean)
    .join(' · ');
}
