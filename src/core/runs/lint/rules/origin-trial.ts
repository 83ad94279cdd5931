import { tryParseJson } from '../../../base/json/try-parse.ts';
import { isJsonObject } from '../../../base/json/value.ts';
import { FILE_ORIGIN, isLoopback, originOf } from '../../../base/sites.ts';
import { count } from '../../../base/text.ts';
import { groupBy } from '../../../base/group-by.ts';
import type { LintedFrame } from '../page.ts';
import type { Rule } from '../rule.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
const SOON_DAYS = 30;

export const originTrial: Rule = {
  id: 'origin-trial',
  recommended: 'warning',
  strict: 'warning',
  finds:
    `A WebMCP origin-trial token that has expired, will within ${SOON_DAYS} days, is for another ` +
    'origin, or is missing. On this machine, only the expiry is checked.',
  why: "Toolscope's browser has WebMCP switched on. A visitor's has it only with a valid token, so the tools may work for their author alone.",
  fix: 'Get a token for this origin from Chrome\'s origin trials, and send it in `<meta http-equiv="origin-trial">` or the `Origin-Trial` header. Turn the rule off if a polyfill serves your visitors.',
  checkPage({ frames, pending }, report) {
    const messages = new Set<string>();
    for (const frame of frames) {
      for (const message of faultsOf(frame, pending)) {
        if (!messages.has(message)) report({ origin: frame.origin, message });
        messages.add(message);
      }
    }
  },
};

interface Token {
  origin: string;
  expiresAt: number;
  isSubdomain: boolean;
  /** It is for the origin of the script that adds it, on any page. */
  isThirdParty: boolean;
}

function faultsOf(frame: LintedFrame, pending?: boolean): string[] {
  const { origin, trialTokens = [], allTokensKnown, tools, scriptOrigins = [] } = frame;
  const tokens = trialTokens.flatMap((text) => readToken(text) ?? []);
  if (!originOf(origin) || origin === FILE_ORIGIN || isLoopback(origin)) {
    // A page under development has the tokens of the sites that it will be deployed to.
    return [...groupBy(tokens, (token) => token.origin).values()].flatMap(expiryFault);
  }
  const own = tokens.filter((token) =>
    (token.isThirdParty ? scriptOrigins : [origin]).some((each) => covers(token, each)),
  );
  if (own.length > 0) return expiryFault(own);
  if (tokens[0]?.isThirdParty)
    return [
      `The origin-trial token is a third-party one. Chrome takes it only from a script of ${tokens[0].origin}, and the page has none.`,
    ];
  if (tokens[0]) return [`The origin-trial token is for ${tokens[0].origin}, not for ${origin}.`];
  const needsToken = tools.some(
    ({ source }) => source === 'imperative' || source === 'declarative',
  );
  if (!needsToken || !allTokensKnown || pending) return [];
  return [`${origin} has no origin-trial token for WebMCP.`];
}

/** Of several tokens, the one that lasts longest counts. */
function expiryFault(tokens: Token[]): string[] {
  const { origin, expiresAt } = tokens.reduce((a, b) => (b.expiresAt > a.expiresAt ? b : a));
  const days = Math.ceil((expiresAt - Date.now()) / DAY_MS);
  if (days > SOON_DAYS) return [];
  const date = new Date(expiresAt).toISOString().slice(0, 10);
  const when = days > 0 ? `expires in ${count(days, 'day')}, on ${date}` : `expired on ${date}`;
  return [`The origin-trial token for ${origin} ${when}.`];
}

function covers(token: Token, origin: string): boolean {
  if (token.origin === origin || !originOf(origin)) return token.origin === origin;
  const [wide, page] = [new URL(token.origin), new URL(origin)];
  return (
    token.isSubdomain && wide.protocol === page.protocol && page.host.endsWith(`.${wide.host}`)
  );
}

/** A version, a signature and a length come before a token's JSON. The signature is not checked. */
const HEADER_BYTES = 69;

function readToken(text: string): Token | undefined {
  const payload = tryParseJson(decodeBase64(text).slice(HEADER_BYTES));
  if (!isJsonObject(payload) || payload.feature !== 'WebMCP') return undefined;
  const origin = typeof payload.origin === 'string' && originOf(payload.origin);
  const expiresAt =
    typeof payload.expiry === 'number' ? new Date(payload.expiry * 1000).getTime() : NaN;
  if (!origin || Number.isNaN(expiresAt)) return undefined;
  const { isSubdomain, isThirdParty } = payload;
  return {
    origin,
    expiresAt,
    isSubdomain: isSubdomain === true,
    isThirdParty: isThirdParty === true,
  };
}

function decodeBase64(text: string): string {
  try {
    return atob(text);
  } catch {
    return '';
  }
}
