import { valueInResult } from '../../calls/known-values.ts';
import { judgeRequest, requestEvidence } from '../../calls/trace/writes.ts';
import { withoutQuery } from '../../base/sites.ts';
import { clip } from '../../base/text.ts';
import type { StoredValue } from '../../tools/host.ts';
import type { TracedRequest } from '../../tools/trace.ts';
import type { Arrival, Attempt } from './rule.ts';
import type { Change } from './watched-reads.ts';

/** What was read before and after a call. */
export interface Surroundings {
  stored?: [before: StoredValue[], after: StoredValue[]];
  changes?: Change[];
}

/**
 * Where a call's invalid value was seen to arrive. A handler that clamps it, or puts a default in its
 * place, does no harm, so the value itself must be there, and more often than after a valid call.
 */
export function arrivalsOf(
  attempt: Attempt,
  valid: Attempt | undefined,
  { stored: [before, after] = [[], []], changes = [] }: Surroundings = {},
): Arrival[] {
  const timesIn = counterOf(attempt);
  const isNew = (now: string[], was: string[]): boolean => timesIn(now) > timesIn(was);
  const { requests = [], storage, page } = attempt.record.trace ?? {};
  const usual = valid?.record.trace?.requests?.map(textOf) ?? [];
  const taken = requests.find(
    (each) =>
      !each.held && each.status! < 400 && judgeRequest(each) && isNew([textOf(each)], usual),
  );
  const read = changes.find((change) => isNew(change.after.map(String), change.before.map(String)));
  const isStored =
    storage &&
    isNew(...([after, before].map((all) => all.map(({ value }) => value)) as [string[], string[]]));
  const shown = page?.added.find((line) => isNew([line], page.removed));
  const found: [Arrival['at'], string | false | undefined][] = [
    [
      'server',
      taken &&
        `The server took it: ${requestEvidence({ ...taken, url: withoutQuery(taken.url) })} got status ${taken.status}`,
    ],
    ['storage', read && `${read.tool} now gives it${read.field && ` at ${read.field}`}`],
    ['storage', isStored && 'It is now in the page’s storage'],
    ['page', shown && `The page now shows ${JSON.stringify(clip(shown, 100))}`],
  ];
  return found.flatMap(([at, evidence]) => (evidence ? { at, evidence } : []));
}

function textOf({ url, requestBody = '' }: TracedRequest): string {
  const { pathname = '', searchParams } = URL.parse(url) ?? {};
  const fields = /^\s*[[{]/.test(requestBody)
    ? [requestBody]
    : new URLSearchParams(requestBody).values();
  return [pathname, ...(searchParams?.values() ?? []), ...fields].join('\n');
}

/** Gives a function that counts how often texts have the invalid value, as a script would write it. */
function counterOf({ args, broken }: Attempt): (texts: string[]) => number {
  const value = valueInResult(JSON.stringify(args), broken!.problem.pointer);
  if (typeof value === 'number') {
    const numbersIn = (text: string): string[] => text.match(/(?<![\w.-])-?\d+(?:\.\d+)?/g) ?? [];
    return (texts) => texts.flatMap(numbersIn).filter((each) => Number(each) === value).length;
  }
  const spellings =
    typeof value === 'string'
      ? [value.trim().length > 2 ? value : JSON.stringify(value)]
      : [value === undefined ? 'undefined' : JSON.stringify(value), '[object Object]'];
  return (texts) =>
    spellings.reduce((sum, spelling) => sum + texts.join('\n').split(spelling).length - 1, 0);
}
