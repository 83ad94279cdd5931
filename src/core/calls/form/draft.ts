import { withFreshKey } from '../conventions.ts';
import { tryParseJson } from '../../base/json/try-parse.ts';
import { ownValue, type Json } from '../../base/json/value.ts';
import type { ToolDescriptor } from '../../tools/tool.ts';
import { withProperty } from './edit.ts';
import { entryOf, membersOf, type Entry } from './entry.ts';
import { parseEntry, printEntry } from './json-text.ts';
import { read, type Reading } from './read.ts';

/** A tool's arguments while they are being written. */
export interface Draft {
  entry: Entry;
  /** The text of the JSON view. While there is one, it is what is shown and sent. */
  json?: string;
  /** The `idempotencyKey` that Toolscope filled in, unlike one that the user typed. */
  ownKey?: string;
  /** The `idempotencyKey` of a call that was sent and not answered, and so may have acted. */
  unansweredKey?: string;
}

export function readDraft({ entry, json }: Draft): Reading {
  return read(
    json === undefined ? entry : { kind: 'json', text: json.trim() === '' ? '{}' : json },
  );
}

export function asJson(draft: Draft): Draft {
  return { ...draft, json: draft.json ?? printEntry(draft.entry) };
}

/** `undefined` while the JSON view holds text that no form can show. */
export function asForm({ json, ...draft }: Draft): Draft | undefined {
  if (json === undefined || json === printEntry(draft.entry)) return draft;
  const entry = parseEntry(json.trim() || '{}');
  return entry && { ...draft, entry };
}

/** A draft of these arguments, with a fresh `idempotencyKey` if the tool takes one. */
export function newDraft(tool: ToolDescriptor, entry: Entry): Draft {
  const key = keyOf(withFreshKey(tool, {}));
  return key === undefined || entry.kind !== 'object' ? { entry } : withKey({ entry }, key);
}

/** Replaces Toolscope's key once a call has used it up. A key that the user typed stays. */
export function afterUsingKey(tool: ToolDescriptor, draft: Draft, sent: Json): Draft {
  const { ownKey } = draft;
  const isUsed = ownKey && keyOf(sent) === ownKey && keyOf(readDraft(draft).value) === ownKey;
  return isUsed ? withNewKey(tool, draft) : draft;
}

/** Replaces the draft's key, in the JSON view too. */
export function withNewKey(tool: ToolDescriptor, draft: Draft): Draft {
  const [old, key] = [keyOf(readDraft(draft).value), keyOf(withFreshKey(tool, {}))];
  if (!old || !key) return draft;
  const json = draft.json?.replace(
    /("idempotencyKey"\s*:\s*)("(?:[^"\\]|\\.)*")/g,
    (member, name: string, literal: string) =>
      tryParseJson(literal) === old ? name + JSON.stringify(key) : member,
  );
  return withKey({ ...draft, json }, key);
}

export function keyOf(args: Json | undefined): string | undefined {
  const key = ownValue(args, 'idempotencyKey');
  return typeof key === 'string' ? key : undefined;
}

function withKey(draft: Draft, ownKey: string): Draft {
  const members = membersOf(draft.entry);
  const order = [...members.map(({ key }) => key), 'idempotencyKey'];
  const withOwn = withProperty(members, 'idempotencyKey', entryOf(ownKey), order);
  return { ...draft, ownKey, entry: { kind: 'object', members: withOwn } };
}
