import { partsOf, shapeOf } from '../contract/paths.ts';
import { decodePercents } from '../../secrets/escapes.ts';
import { splitWords } from '../../base/split-words.ts';

// A page is named by a noun and a command by a verb, so what counts is where a verb stands.

const setOf = (list: string): Set<string> => new Set(list.split(/\s+/));

/** No page is named by one of these alone. */
const VERBS = setOf(`accept activate approve ban decline demote deny dismiss downvote empty enable
  flush follow impersonate leave like publish promote refund regenerate reject reopen resend restart
  restore retry revert rollback suspend terminate toggle upvote void`);

/** These name pages too, as `/archive` does, so they count only when they are given an object. */
const VERBS_OR_NOUNS = setOf(`add apply archive assign block buy claim clone close complete confirm
  copy deploy duplicate favorite flag hide join kick lock mark merge move mute pause pay pin renew
  reorder resolve resume run save send set ship star start stop submit subscribe switch sync
  transfer upgrade vote watch`);

/** "Refund policy" and "leave requests" are pages. */
const TOPIC = /^(?:policy|history|form|list|guide|faq|info|balance|state|report|\w{2,}[^su]s)$/;
const RUN_TOGETHER = /^(\w+?)(?:item|user|order|cart|post|all|tocart)$/;

/** One script that does many things is told which by such a parameter. */
const SELECTOR = /^(?:action|act|do|op|cmd|command|task)$/i;
const VIEWS =
  /^(?:view|show|list|index|browse|search|display|detail|read|edit|new|history|log ?in|$)/;
const RANGE = /^(?:start|stop)/;
/** A server asks for one of these only where a request changes something. A login has a bare `nonce`. */
const FORGERY_TOKEN = /csrf|xsrf|.nonce$|^sesskey$|^authenticity/i;

/** Whether a path reads as an order to the server: `/orders/5/refund`, `/?add-to-cart=11`. */
export function isCommandPath(path: string): boolean {
  const parts = partsOf(path);
  const shape = partsOf(shapeOf(path));
  const segments: { words: string[]; isId: boolean }[] = [];
  let hasIdParameter = false;
  for (let index = 2; index < parts.length; index += 2) {
    const text = decodePercents(parts[index]!);
    const isIdAt = (at: number): boolean => shape[at] !== parts[at];
    if (parts[index - 1] === '/' && text !== '') {
      // A year after `/archive` is not its object.
      const isYear = /^(?:19|20)\d\d$/.test(text) && segments.at(-1)?.words[0] === 'archive';
      if (isYear) return false;
      segments.push({ words: wordsIn(text.replace(/\.\w+$/, '')), isId: isIdAt(index) });
    } else if (['?', '&'].includes(parts[index - 1]!)) {
      const value = parts[index + 1] === '=' ? decodePercents(parts[index + 2]!) : '';
      const words = wordsIn(text);
      if (FORGERY_TOKEN.test(text)) return true;
      if (SELECTOR.test(text) && !VIEWS.test(wordsIn(value).join(' '))) return true;
      if (!RANGE.test(text) && isCommand(words, value !== '' && isIdAt(index + 2))) return true;
      hasIdParameter ||= words.at(-1) === 'id';
    }
  }
  const action = segments.findLast(({ isId }) => !isId);
  const hasObject = hasIdParameter || segments.some(({ isId }) => isId);
  return action !== undefined && isCommand(action.words, hasObject);
}

/** Whether a link's name is a short order, such as "Approve" or "Add to cart". */
export function isCommandName(name: string): boolean {
  return isCommand(wordsIn(name), false);
}

function isCommand(words: string[], hasObject: boolean): boolean {
  const [first = '', second] = words;
  // More words than this are the title of an article.
  if (words.length > 4) return false;
  const hasParticle = words.slice(1).some((word) => ['to', 'as', 'all'].includes(word));
  if (second !== undefined && !hasParticle && TOPIC.test(words.at(-1)!)) return false;
  return [first, RUN_TOGETHER.exec(first)?.[1] ?? ''].some((word) => {
    const undone = /^un(\w+)/.exec(word)?.[1] ?? '';
    if (VERBS.has(word) || VERBS.has(undone) || VERBS_OR_NOUNS.has(undone)) return true;
    return VERBS_OR_NOUNS.has(word) && (hasObject || hasParticle);
  });
}

function wordsIn(text: string): string[] {
  return splitWords(text, /\p{L}+/gu);
}
