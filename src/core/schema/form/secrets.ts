import { isPasswordName, isPasswordSchema } from '../../calls/password-fields.ts';
import { splitPasswords } from '../../calls/passwords.ts';
import type { Path } from '../../json/pointer.ts';
import type { Json } from '../../json/value.ts';
import type { Tool } from '../../tools/tool.ts';
import { subschemas } from '../walk.ts';
import type { Draft } from './draft.ts';
import type { Entry } from './entry.ts';
import { parseEntry, printEntry } from './json-text.ts';

type Hints = Pick<Tool, 'inputSchema' | 'form'>;

/** Tuples are short, so one late index stands for all later ones. */
const LAST_INDEX = 100;

/** Whether the log would take text at this place for a password. */
export function isPasswordAt(tool: Hints, path: Path): boolean {
  const probe = path.reduceRight<Json>(
    (inner, key) =>
      typeof key === 'string'
        ? { [key]: inner }
        : [...Array<null>(Math.min(key, LAST_INDEX)).fill(null), inner],
    'text',
  );
  return splitPasswords(tool, probe).passwords.length > 0;
}

/** What may be stored of a draft: no password, and nothing that could hide one. */
export function withoutPasswords(tool: Hints, draft: Draft): Draft {
  const marksPasswords =
    !!tool.form?.passwords.length ||
    subschemas(tool.inputSchema ?? {}).some(({ schema }) => isPasswordSchema(schema));

  const stripText = (text: string, path: Path): string | undefined => {
    if (isPasswordAt(tool, path)) return undefined;
    if (!marksPasswords && !text.split(/["'\n:,{}]/).some(isPasswordName)) return text;
    const parsed = parseEntry(text);
    const kept = parsed && parsed.kind !== 'json' ? strip(parsed, path) : undefined;
    return kept && printEntry(kept);
  };

  const strip = (entry: Entry | undefined, path: Path): Entry | undefined => {
    if (entry?.kind === 'array') {
      const items = entry.items.map((item, at) => ({
        ...item,
        entry: strip(item.entry, [...path, at]),
      }));
      return { ...entry, items };
    }
    if (entry?.kind === 'object') {
      const members = entry.members
        .map((member) => ({ ...member, entry: strip(member.entry, [...path, member.key]) }))
        .filter((member) => member.entry ?? member.free);
      return { ...entry, members };
    }
    if (entry?.kind === 'json') {
      const text = stripText(entry.text, path);
      return text === undefined ? undefined : { ...entry, text };
    }
    const isText = entry?.kind === 'number' || typeof entry?.value === 'string';
    return isText && isPasswordAt(tool, path) ? undefined : entry;
  };

  return {
    ...draft,
    entry: strip(draft.entry, []) ?? { kind: 'object', members: [] },
    json: draft.json === undefined ? undefined : stripText(draft.json, []),
  };
}
