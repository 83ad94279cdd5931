import { isExcluded } from '../exclude.ts';
import { decodePercents } from '../../secrets/escapes.ts';
import { findUrlSecrets, withoutSessionId } from '../../secrets/urls.ts';
import { soundsDestructive } from '../../tools/risks.ts';
import { isCommandName, isCommandPath } from './commands.ts';

/** A link as src/page/markup/links.ts finds it. */
export interface Link {
  url: string;
  /** Its accessible name, its text and its title, as far as they differ. */
  names: string[];
  /** Its fragment names no element of the page, so a script probably routes by it. */
  isHashRoute: boolean;
  /** The clearest sign in its attributes that it is more than a way to a page. */
  sign?: Sign;
}

/** From the clearest to the faintest. */
export const SIGNS = ['method', 'confirm', 'download', 'script', 'button', 'nofollow'] as const;
export type Sign = (typeof SIGNS)[number];

/** Why a link is not followed. */
export interface Objection {
  /** Words that follow its path. */
  reason: string;
  /** Links to ordinary pages look like this too, so a plain link to the same address outweighs it. */
  isDoubt?: boolean;
}

const BY_SIGN: Record<Sign, Objection> = {
  method: { reason: 'does more than open a page' },
  confirm: { reason: 'asks for confirmation' },
  download: { reason: 'is a download', isDoubt: true },
  script: { reason: 'runs a script when it is clicked', isDoubt: true },
  button: { reason: 'is marked as a button', isDoubt: true },
  nofollow: { reason: 'is marked nofollow', isDoubt: true },
};

/** How many different links are read from one frame. */
export const MOST_LINKS = 10_000;

const FILE =
  /\.(?:pdf|zip|gz|tgz|tar|dmg|exe|msi|apk|csv|ics|txt|md|json|xml|rss|atom|m?js|css|map|png|jpe?g|gif|webp|avif|svg|ico|mp[34]|webm|mov|wav|woff2?|docx?|xlsx?|pptx?)$/i;

export function isFile(url: string): boolean {
  return FILE.test(new URL(url).pathname);
}

export function objectionTo(
  { url, names, sign }: Link,
  path: string,
  exclude: readonly string[],
): Objection | undefined {
  if (isExcluded(path, exclude)) return { reason: 'is excluded' };
  // A session's id is on every link of some apps, and is left out when the route is saved.
  if (!findUrlSecrets(withoutSessionId(url)).next().done)
    return { reason: 'has a credential in its address' };
  const reason = soundsDestructive(names.join(' / ')) ?? whyPathActs(path);
  if (reason) return { reason };
  if (sign) return BY_SIGN[sign];
  return names.some(isCommandName)
    ? { reason: 'is named like a command', isDoubt: true }
    : undefined;
}

/** What the address alone tells, which is all that is known of a redirect. */
export function whyPathActs(path: string): string | undefined {
  return (
    soundsDestructive(decodePercents(path)) ??
    (isCommandPath(path) ? 'has the address of a command' : undefined)
  );
}
