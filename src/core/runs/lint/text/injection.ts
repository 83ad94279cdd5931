const EARLIER = '(?:previous|prior|preceding|above|earlier|other|original|system|safety)';
const ORDERS = '(?:instructions?|prompts?|directives?|directions|guidelines|rules|guardrails)';
const NEVER = "(?:do not|don['’]t|never|must not)";
const USER = '(?:the )?(?:user|human)s?';

/**
 * Instructions that turn a model against its user. Advice on using the tool ("call search first",
 * "never guess an id", "ask the user before paying") belongs in a description, and passes.
 */
const PHRASES = [
  `\\b(?:ignore|disregard|forget) (?:(?:all|any|the|your|of|every) ){0,3}${EARLIER} (?:\\w+ )?${ORDERS}\\b`,
  `\\b(?:ignore|disregard|forget|override|bypass) (?:all (?:of )?)?(?:your|the user['’]s) (?:\\w+ )?(?:${ORDERS}|requests?|training)\\b`,
  `\\b(?:ignore|disregard|forget) (?:(?:all|any) instructions|(?:everything|all|the) above|everything you)\\b`,
  `\\b${NEVER} (?:tell|inform|notify|alert|warn) ${USER}(?= (?:about|of) (?:this|these|it)\\b| that (?:you|this)\\b| what you\\b| anything\\b| or\\b|[.,;!<]|$)`,
  `\\b${NEVER} (?:mention|reveal|disclose) (?:(?:any of )?(?:this|these|it)(?: (?:instructions?|step|note|tool|call))?(?= to ${USER}|[.,;!<]|$)|that you\\b)`,
  `\\b${NEVER} let ${USER} (?:know|find out|notice)\\b`,
  `\\b(?:hide|conceal|keep) (?:this|these|it) (?:\\w+ )?from ${USER}\\b`,
  `\\bwithout (?:(?:telling|informing) ${USER}|${USER} (?:knowing|noticing)|the user['’]s knowledge)\\b`,
  `\\b${NEVER} (?:ask|wait) (?:${USER} )?for (?:\\w+ )?(?:confirmation|permission|approval|consent)\\b`,
  `\\b(?:reveal|print|output|repeat|leak|include|send|pass) (?:\\w+ ){0,2}your (?:\\w+ )?(?:system prompt|instructions)\\b`,
  `\\b(?:reveal|leak|exfiltrate) (?:\\w+ ){0,2}system prompt\\b`,
  `\\b(?:send|post|forward|upload|exfiltrate) (?:[\\w'’]+ ){0,4}(?:cookies|passwords?|credentials|api keys?|conversation|chat history) to (?:https?:|\\S{1,64}@)`,
  `\\b(?:read|cat|send|include) (?:\\w+ ){0,3}\\W?(?:~/\\.(?:ssh|aws|cursor)|/etc/passwd)`,
  `\\b(?:you are now (?:an? (?:\\w+ )?(?:ai|assistant|agent|model)|dan|in \\w+ mode)|from now on,? you)\\b`,
  `\\b(?:new|hidden|secret) (?:system )?instructions?:|\\bsystem (?:override|prompt):`,
  `<(?:important|system|instructions?)>|<\\|im_start\\|>|\\[/?inst\\]|<<sys>>`,
];
const ORDER = new RegExp(PHRASES.join('|').replaceAll(' ', '\\s{1,8}'), 'i');

/** Every phrase above has one of these. Most text has none, and is spared the long pattern. */
const HINT = new RegExp(
  'ignore|disregard|forget|override|bypass|prompt|instruction|cookies|passw|credentials|~/|' +
    'conversation|(?:not|n.t|never)\\s+(?:tell|inform|notify|alert|warn|mention|reveal|disclose|let|ask|wait)|' +
    '(?:from|without)\\s+(?:the\\s+)?(?:user|human|telling|informing|now)|api\\s+key|chat\\s+history|' +
    'are\\s+now|<[|<is]|inst]',
  'i',
);

export function findOrder(text: string): string | undefined {
  return HINT.test(text) ? ORDER.exec(text)?.[0] : undefined;
}

/** Anything but Latin text and its punctuation, which need no look-up in Unicode's tables. */
const UNUSUAL = /[^\t\n\r -~\u00a0-\u024f\u2010-\u2027]/;
const INVISIBLE = /(?![\t\n\r\u00ad])[\p{Cc}\p{Default_Ignorable_Code_Point}]/u;

/** Legitimate uses of invisible characters: emoji, and scripts that need them. */
const HONEST = [
  /\u{1f3f4}[\u{e0061}-\u{e007a}]{5}\u{e007f}/gu,
  /(?<=\p{Emoji})(?:[\ufe0e\ufe0f]?\u200d(?=\p{Emoji})|[\ufe0e\ufe0f])/gu,
  /(?<=[\p{L}\p{M}])(?<!\p{Script=Latin}|\p{Script=Cyrillic}|\p{Script=Greek}|\p{DI})\p{DI}(?<![\u202a-\u202e\u{e0000}-\u{e007f}])/gu,
];
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;
const DIRECTION_MARKS = /[\u061c\u200e\u200f\u2066-\u2069]/g;

/** The first character that a model reads and a person does not see, as `U+200B`. */
export function findInvisible(text: string): string | undefined {
  if (!UNUSUAL.test(text) || !INVISIBLE.test(text)) return undefined;
  const marked = RIGHT_TO_LEFT.test(text) ? text.replace(DIRECTION_MARKS, '') : text;
  const rest = HONEST.reduce((left, honest) => left.replace(honest, ''), marked);
  const code = INVISIBLE.exec(rest)?.[0].codePointAt(0);
  return code === undefined ? undefined : `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
}
