import { stringify } from 'safe-stable-stringify';
import { messageOf } from '../../../base/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../base/json/value.ts';
import { parametersOf } from '../../../tools/schema/parameters.ts';
import { withMasksOf } from '../../../secrets/masked.ts';
import { declaredEffect, effectOf, EFFECTS } from '../../../tools/effect.ts';
import { argumentsSchema } from '../../../tools/tool.ts';
import { isUnknown, type LintedDescriptor } from '../subject.ts';
import { quote } from '../../../secrets/quote.ts';
import type { Change, SchemaField } from './change.ts';
import { schemaChanges } from './schema-changes.ts';

type Compare = (before: LintedDescriptor, after: LintedDescriptor) => Change[];

const COMPARISONS = {
  sideEffect: effectChanges,
  scope: scopeChanges,
  title: wordingChanges('title'),
  description: wordingChanges('description'),
  annotations: annotationChanges,
  outputSchema: outputChanges,
  inputSchema: (before, after) =>
    changesIn('inputSchema', argumentsSchema(before), argumentsSchema(after)),
} satisfies Record<string, Compare>;

type Field = keyof typeof COMPARISONS;

const FIELDS = Object.keys(COMPARISONS) as Field[];

/** A change in these is reported as a change of the effect. */
const EFFECT_HINTS = ['readOnlyHint', 'consequentialHint', 'destructiveHint'];

const same = (a: Json | undefined, b: Json | undefined): boolean => stringify(a) === stringify(b);

/** Every change between two versions of a tool. What was not read of either is not compared. */
export function toolChanges(before: LintedDescriptor, current: LintedDescriptor): Change[] {
  const after = withMasksOf(before, current);
  const known = FIELDS.filter((field) => isKnown(before, field) && isKnown(after, field));
  const changes = known.flatMap((field) => COMPARISONS[field](before, after));
  const message = whyUncompared(before, 'earlier') ?? whyUncompared(after, 'current');
  return message ? [...changes, { path: '', message, harmless: true, uncompared: true }] : changes;
}

function isKnown(tool: LintedDescriptor, field: Field): boolean {
  return (field === 'sideEffect' && declaredEffect(tool) !== undefined) || !isUnknown(tool, field);
}

function whyUncompared(
  { problem, partial }: LintedDescriptor,
  version: string,
): string | undefined {
  if (problem)
    return `Not everything was compared, as the ${version} version is incomplete. ${problem}`;
  if (!partial) return undefined;
  return `The effect, scope and output schema were not compared, as the ${version} version was read from a page that needed a reload.`;
}

function effectChanges(before: LintedDescriptor, after: LintedDescriptor): Change[] {
  const [was, is] = [effectOf(before), effectOf(after)];
  if (was === is) return [];
  const harmless = EFFECTS.indexOf(is) < EFFECTS.indexOf(was);
  return [{ path: '/sideEffect', message: `The effect changed from ${was} to ${is}.`, harmless }];
}

function scopeChanges(before: LintedDescriptor, after: LintedDescriptor): Change[] {
  if (same(before.scope || undefined, after.scope || undefined)) return [];
  const [from, to] = [before, after].map(({ scope }) => (scope ? quote(scope) : 'none'));
  return [{ path: '/scope', message: `The scope changed from ${from} to ${to}.`, harmless: false }];
}

function wordingChanges(field: 'title' | 'description'): Compare {
  return (before, after) =>
    same(before[field] || undefined, after[field] || undefined)
      ? []
      : [{ path: `/${field}`, message: `The ${field} changed.`, harmless: true }];
}

/** Browsers differ in which hints they fill in as `false`, so that is the same as leaving one out. */
function annotationChanges(before: LintedDescriptor, after: LintedDescriptor): Change[] {
  // Of a partial tool we know only the hints that its browser keeps.
  if (before.partial || after.partial) return [];
  const [was, is] = [before, after].map(
    ({ annotations }) => new Map(Object.entries(annotations ?? {}).filter(([, value]) => value)),
  );
  return [...new Set([...was!.keys(), ...is!.keys()])]
    .filter((hint) => !EFFECT_HINTS.includes(hint) && !same(was!.get(hint), is!.get(hint)))
    .map((hint) => ({
      path: '/annotations',
      message: `The annotation ${quote(hint)} is now ${quote(is!.get(hint) ?? false)}.`,
      harmless: true,
    }));
}

function outputChanges(before: LintedDescriptor, after: LintedDescriptor): Change[] {
  const [was, is] = [before.outputSchema, after.outputSchema];
  if (isJsonObject(was) && isJsonObject(is)) return changesIn('outputSchema', was, is);
  if (same(was ?? null, is ?? null)) return [];
  const message = `The output schema ${was ? (is ? 'changed' : 'was removed') : 'is new'}.`;
  const hadRequiredField = parametersOf({ inputSchema: was }).some(({ required }) => required);
  return [{ path: '/outputSchema', message, harmless: !hadRequiredField }];
}

function changesIn(field: SchemaField, before: JsonObject, after: JsonObject): Change[] {
  if (same(before, after)) return [];
  try {
    return schemaChanges(before, after, field);
  } catch (error) {
    const isInput = field === 'inputSchema';
    const message = `The ${isInput ? 'input' : 'output'} schema changed, and could not be compared: ${messageOf(error)}`;
    return [{ path: `/${field}`, message, harmless: !isInput, uncompared: true }];
  }
}
