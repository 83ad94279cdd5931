import { wordsOf } from './schema/name-words.ts';
import { splitWords } from '../base/split-words.ts';
import { declaredEffect } from './effect.ts';
import type { Tool, ToolDescriptor } from './tool.ts';

// Words prove nothing. These only make a command more careful, or raise a question.

type NamedTool = ToolDescriptor & Pick<Tool, 'partial'>;

export const MAY_SIGN_OUT = 'may sign out';

// The last branches find words that are run together, as in `deleteitem` and `dologout`.
const SIGNS_OUT =
  /\b(?:(?:log|sign) ?(?:me )?(?:out|off)|end ?session|abmelden|ausloggen|d[eé]connexion|d[eé]connecter|cerrar sesi[oó]n|uitloggen|sair|esci)\b|ログアウト|退出|登出|로그아웃|выйти|выход|\b(?:log|sign)out|(?:log|sign)out\b/;
const DELETES =
  /\b(?:del|delete|remove|destroy|erase|purge|wipe|clear|reset|discard|cancel|revoke|unsubscribe|deactivate|disable|disconnect|close account|l[oö]schen|supprimer|eliminar|borrar|excluir|verwijderen)\b|削除|删除|삭제|удалить|(?:delete|remove|destroy|revoke|unsubscribe)(?!(?:e?d|e?rs?|s|ing)\b)/;

/** A name that begins or ends like this looks at a purchase or a role, and makes none. */
const ONLY_LOOKS =
  /^(?:get|list|search|find|show|view|read|fetch|lookup|check(?! out)|calculate|estimate|preview|validate|filter|sort|open|go|goto|navigate|can|is|has)\b|\b(?:status|history|detail|info|summary|option|method|policy|list|by)$/;

/** Each begins with its verb. "Order" is also what a list is in. */
const CONSEQUENCES = Object.entries({
  'may spend money':
    /^(?:buy|pay|purchase|check ?out|charge|refund|donate|withdraw|payout|(?:place|submit|confirm|complete|finalize|create|make|process|send|capture|transfer) (?:\w+ ){0,2}(?:(?<!sort )order|payment|purchase|checkout|bid|donation|transfer|money|fund)|(?:upgrade|renew) (?:\w+ )?(?:plan|subscription))\b/,
  'may change who has access':
    /^(?:grant|promote|demote|impersonate|(?:set|change|update|edit|assign|unassign|add|give|make|toggle|transfer) (?:\w+ ){0,2}(?:role|permission|privilege|access|admin|owner|ownership))\b/,
});

/** Says so if an address, a link's text or a tool's name sounds like signing out or deleting. */
export function soundsDestructive(text: string): string | undefined {
  const words = splitWords(text, /[^\s_-]+/g).join(' ');
  if (SIGNS_OUT.test(words)) return MAY_SIGN_OUT;
  return DELETES.test(words) ? 'may delete something' : undefined;
}

/**
 * Says so if a tool's name, or the start of its description, tells of a payment or of a change of
 * roles, and the tool does not declare that it is irreversible.
 */
export function undeclaredConsequence(tool: NamedTool): string | undefined {
  if (declaredEffect(tool) === 'irreversible') return undefined;
  // A namespace is the verb's object: `orders.create` buys, and `checkout.setAddress` does not.
  const [action = [], namespace = []] = tool.name.split('.').map(wordsOf).reverse();
  if (ONLY_LOOKS.test(action.join(' '))) return undefined;
  const verbLast = [...action.slice(-1), ...action.slice(0, -1)];
  const phrases = [[...action, ...namespace], verbLast, wordsOf(tool.description)];
  return CONSEQUENCES.find(([, says]) => phrases.some((words) => says.test(words.join(' '))))?.[0];
}

/** Whether a tool's name tells of a lookup. */
export function soundsLikeRead({ name }: ToolDescriptor): boolean {
  const words = name.split('.').map(wordsOf).reverse().flat().join(' ');
  return /^(?:get|list|search|find|read|fetch|lookup|look up|count|query)\b(?!.*\b(?:and|or)\b)/.test(
    words,
  );
}

/** Why made-up calls of a tool need more than a general yes, as words that follow its name. */
export function soundsRisky(tool: NamedTool): string | undefined {
  return soundsDestructive(tool.name) ?? undeclaredConsequence(tool);
}
