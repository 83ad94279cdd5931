import { InputError } from '../../base/errors.ts';
import { groupBy } from '../../base/group-by.ts';
import { identityOf } from '../../calls/guard/habits.ts';
import { isAnalytics } from '../../calls/guard/judge.ts';
import { goesToAnalytics } from '../../calls/trace/addresses.ts';
import { renewsLogin } from '../../calls/trace/renewal.ts';
import { decodePercents } from '../../secrets/escapes.ts';
import { secretNameOf } from '../../secrets/names.ts';
import { splitWords } from '../../base/split-words.ts';
import type { Control, Exchange } from '../../tools/recording.ts';
import { isFile } from '../map/links.ts';
import { fieldsOf, isWrite, segmentsOf, shapeOfRequest } from './request.ts';

/** A request that has nothing typed in it is the user's only if it follows this soon. */
const FOLLOWS_MS = 2500;
/** The same request so many times is a poll. */
export const POLLS = 3;

/** Whether a request is the page's own housekeeping. `hasTyped`: it carries what the user typed. */
export function isNoise(exchange: Exchange, hasTyped = false): boolean {
  const { kind, method, url, page } = exchange;
  if (kind === 'beacon' || renewsLogin(exchange)) return true;
  if (kind === 'form') return false;
  if (method === 'GET') return goesToAnalytics(exchange) || (isFile(url) && !/\.json\b/.test(url));
  // An app's own "log" or "track" may well be what its user writes.
  const isUsers =
    hasTyped &&
    new URL(url).origin === new URL(page).origin &&
    !fieldsOf(exchange).some(([name]) => /\bevents?\b/i.test(name));
  return isAnalytics(exchange) && !isUsers;
}

/** An agent must not be handed a password, so no tool is drafted for such a request. */
export function isLogin(exchange: Exchange): boolean {
  const hasPassword = fieldsOf(exchange).some(([name]) =>
    splitWords(name).some((word) => word.startsWith('p') && secretNameOf(word) === 'password'),
  );
  const isTyped = exchange.controls?.some(
    (control) => control.type === 'password' && sends(exchange, control),
  );
  const path = new URL(exchange.url).pathname;
  return (
    hasPassword ||
    isTyped === true ||
    /\b(?:log|sign)[-_]?(?:in|out|on|off)\b|\/(?:oauth2?|sso|auth|sessions?)(?:\/(?:token|callback|authorize)\b|\/?$)/i.test(
      path,
    )
  );
}

/** Whether a request has the text of a control in it. */
function sends(exchange: Exchange, { value }: Control): boolean {
  const texts =
    typeof value === 'boolean'
      ? []
      : [value]
          .flat()
          .map((each) => each.trim())
          .filter(Boolean);
  const sent = [
    ...fieldsOf(exchange).map(([, each]) => each),
    ...segmentsOf(exchange.url).map(decodePercents),
  ];
  return texts.some((text) =>
    sent.some((each) =>
      text.length > 2 ? each.includes(text) || each.includes(JSON.stringify(text)) : each === text,
    ),
  );
}

function carriesTyped(exchange: Exchange): boolean {
  return (
    exchange.controls?.some((control) => control.isTouched && sends(exchange, control)) === true
  );
}

/** The requests that did the user's task, in order: its writes or, with none, its one read. */
export function taskIn(
  exchanges: readonly Exchange[],
  readRequests: readonly string[],
): Exchange[] {
  const byIdentity = groupBy(exchanges, (each) => identityOf(each) ?? each);
  const isPoll = (each: Exchange): boolean => {
    const alike = byIdentity.get(identityOf(each) ?? each)!;
    return (
      each.isRoutine === true || alike.length >= POLLS || (alike.length > 1 && !alike[0]!.trigger)
    );
  };
  const own = exchanges.filter((each) => {
    const hasTyped = carriesTyped(each);
    if (!each.trigger || isNoise(each, hasTyped)) return false;
    return hasTyped || each.kind === 'form' || (!isPoll(each) && each.trigger.agoMs < FOLLOWS_MS);
  });
  const sent = own.filter(({ kind }) => kind !== 'socket');
  const usable = sent.filter((each) => !isLogin(each));
  const worked = usable.filter(({ answer }) => (answer?.status ?? 0) < 400);
  // Of an autosave, or of a second try, only the last counts.
  const writes = Array.from(
    groupBy(
      worked.filter((each) => isWrite(each, readRequests)),
      shapeOfRequest,
    ).values(),
    (alike) => alike.at(-1)!,
  );
  const refused = usable.findLast((each) => !worked.includes(each) && isWrite(each, readRequests));
  if (writes.length > 0) return worked.filter((each) => writes.includes(each));
  if (refused)
    refuse(
      `The server answered its request with ${refused.answer!.status}. Record a task that succeeds.`,
    );
  if (usable.length < sent.length && !worked.some(carriesTyped))
    refuse(
      'It sends a password, or signs in or out. Leave that to the user: an agent works in their login.',
    );
  const read =
    worked.findLast(carriesTyped) ??
    worked.findLast(
      ({ trigger }) =>
        trigger!.label === worked.at(-1)!.trigger!.label && trigger!.agoMs < FOLLOWS_MS / 5,
    ) ??
    worked.at(-1);
  if (!read && own.some(carriesTyped))
    refuse('It was sent over a WebSocket, which only the app’s own code can use.');
  return read ? [read] : [];
}

function refuse(reason: string): never {
  throw new InputError(`No tool was drafted for this task. ${reason}`);
}
