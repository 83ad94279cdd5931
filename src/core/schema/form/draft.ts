import { withFreshKey } from '../../calls/conventions.ts';
import { ownValue, type Json } from '../../json/value.ts';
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
  /** The `idempotencyKey` that Toolscope filled in, as against one that the user typed. */
  ownKey?: string;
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
  const key = freshKey(tool);
  return key === undefined || entry.kind !== 'object' ? { entry } : withKey({ entry }, key);
}

/** Replaces Toolscope's key once a call has used it up. A key that the user typed stays. */
export function afterUsingKey(tool: ToolDescriptor, draft: Draft, sent: Json): Draft {
  const { ownKey, json } = draft;
  const isOwn = (args: Json | undefined): boolean => ownValue(args, 'idempotencyKey') === ownKey;
  const key = freshKey(tool);
  if (!ownKey || !key || !isOwn(sent) || !isOwn(readDraft(draft).value)) return draft;
  return withKey({ ...draft, json: json?.replace(ownKey, key) }, key);
}

function freshKey(tool: ToolDescriptor): string | undefined {
  return ownValue(withFreshKey(tool, {}), 'idempotencyKey') as string | undefined;
}

function withKey(draft: Draft, ownKey: string): Draft {
  const members = membersOf(draft.entry);
  const order = [...members.map(({ key }) => key), 'idempotencyKey'];
  const withOwn = withProperty(members, 'idempotencyKey', entryOf(ownKey), order);
  return { ...draft, ownKey, entry: { kind: 'object', members: withOwn } };
}
