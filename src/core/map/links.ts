import { decodePercents } from '../secrets/escapes.ts';
import { findUrlSecrets } from '../secrets/urls.ts';
import { isExcluded } from '../exclude.ts';

/** A link as src/page/markup/links.ts finds it. */
export interface Link {
  url: string;
  /** Its text and its label. */
  text: string;
  /** Its fragment names no element of the page, so a script probably routes by it. */
  isHashRoute: boolean;
  /** Its attributes say that it downloads, asks for confirmation, or is not a GET. */
  acts: boolean;
}

/** How many different links are read from one frame. */
export const MOST_LINKS = 10_000;

const SIGNS_OUT =
  /\b(?:(?:log|sign) ?(?:me )?(?:out|off)|end ?session|abmelden|ausloggen|d[eé]connexion|d[eé]connecter|cerrar sesi[oó]n|uitloggen|sair|esci)\b|ログアウト|退出|登出|로그아웃|выйти|выход/;
const DELETES =
  /\b(?:del|delete|remove|destroy|erase|purge|wipe|clear|reset|discard|cancel|revoke|unsubscribe|deactivate|disable|disconnect|close account|l[oö]schen|supprimer|eliminar|borrar|excluir|verwijderen)\b|削除|删除|삭제|удалить/;

const FILE =
  /\.(?:pdf|zip|gz|tgz|tar|dmg|exe|msi|apk|csv|ics|txt|md|json|xml|rss|atom|m?js|css|map|png|jpe?g|gif|webp|avif|svg|ico|mp[34]|webm|mov|wav|woff2?|docx?|xlsx?|pptx?)$/i;

/** Says so if a path, a link's text or a tool's name sounds like signing out or deleting. */
export function soundsDestructive(text: string): string | undefined {
  const words = text
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .replace(/[\s_-]+/g, ' ')
    .toLowerCase();
  if (SIGNS_OUT.test(words)) return 'may sign out';
  return DELETES.test(words) ? 'may delete something' : undefined;
}

export function isFile(url: string): boolean {
  return FILE.test(new URL(url).pathname);
}

/** Why a link is not followed, as words that follow its path. */
export function whySkipped(
  link: Link,
  path: string,
  exclude: readonly string[],
): string | undefined {
  if (isExcluded(path, exclude)) return 'is excluded';
  if (!findUrlSecrets(link.url).next().done) return 'has a credential in its address';
  return (
    soundsDestructive(`${decodePercents(path)} / ${link.text}`) ??
    (link.acts ? 'does more than open a page' : undefined)
  );
}
