import type { Path } from '../../base/json/pointer.ts';
import type { Json } from '../../base/json/value.ts';
import { DISTINCTIVE_LENGTH, splitPasswords } from '../../secrets/arguments.ts';
import { fieldOf, isPasswordSchema, type SecretHints } from '../../secrets/fields.ts';
import { isPasswordName } from '../../secrets/names.ts';
import type { Masker } from '../../secrets/masker.ts';
import { subschemas } from '../../tools/schema/walk.ts';
import { readDraft, type Draft } from './draft.ts';
import type { Entry } from './entry.ts';
import { parseEntry, printEntry } from './json-text.ts';
import { read } from './read.ts';

/** Tuples are short, so one high index can represent all higher ones. */
const LAST_INDEX = 100;

/** Whether the masker would take text in this field for a password. */
export function isPasswordAt(tool: SecretHints, path: Path): boolean {
  const probe = path.reduceRight<Json>(
    (inner, key) =>
      typeof key === 'string'
        ? { [key]: inner }
        : [...Array<null>(Math.min(key, LAST_INDEX)).fill(null), inner],
    'text',
  );
  return splitPasswords(tool, probe).passwords.length > 0;
}

/** Whether the user has said that this field is not a secret. */
export function isDeclaredNotSecret({ notSecret = [] }: SecretHints, path: Path): boolean {
  return notSecret.includes(fieldOf(path));
}

/** The part of a draft that may be stored: no password, and no text that has or could hide one. */
export function withoutPasswords(owner: SecretHints, draft: Draft, masker: Masker): Draft {
  const tool = masker.hints(owner);
  // The shared masker must not learn half-typed passwords, which it would then mask everywhere.
  const own = masker.apart();
  for (const { value } of [read(draft.entry), readDraft(draft)])
    own.learnArguments(tool, value ?? {});
  const hasSecret = (text: string, path: Path): boolean =>
    !isDeclaredNotSecret(tool, path) &&
    text.length >= DISTINCTIVE_LENGTH &&
    own.text(text) !== text;
  const marksPasswords =
    !!tool.form?.passwords.length ||
    subschemas(tool.inputSchema ?? {}).some(({ schema }) => isPasswordSchema(schema));

  return withoutFields(draft, {
    isSecret: (text, path) => isPasswordAt(tool, path) || hasSecret(text, path),
    isSecretJson: (path) => isPasswordAt(tool, path),
    mayHideSecret: (text, path) =>
      marksPasswords || text.split(/["'\n:,{}]/).some(isPasswordName) || hasSecret(text, path),
  });
}

/** A draft without the fields that have a secret which the masker knows. */
export function withoutKnown(draft: Draft, masker: Masker): Draft {
  const hasSecret = (text: string): boolean => masker.output(text) !== text;
  if (!hasSecret(JSON.stringify(draft))) return draft;
  return withoutFields(draft, { isSecret: hasSecret, mayHideSecret: hasSecret });
}

interface FieldTests {
  isSecret: (text: string, path: Path) => boolean;
  /** For a field that is edited as JSON: all of it is a secret, or a part of it may be. */
  isSecretJson?: (path: Path) => boolean;
  mayHideSecret: (text: string, path: Path) => boolean;
}

function withoutFields(draft: Draft, { isSecret, isSecretJson, mayHideSecret }: FieldTests): Draft {
  const stripText = (text: string, path: Path): string | undefined => {
    if (isSecretJson?.(path)) return undefined;
    if (!mayHideSecret(text, path)) return text;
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
    const text = entry?.kind === 'number' ? entry.text : entry?.value;
    return typeof text === 'string' && isSecret(text, path) ? undefined : entry;
  };

  return {
    ...draft,
    entry: strip(draft.entry, []) ?? { kind: 'object', members: [] },
    json: draft.json === undefined ? undefined : stripText(draft.json, []),
  };
}
