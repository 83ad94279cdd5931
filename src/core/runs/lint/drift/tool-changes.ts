import { stringify } from 'safe-stable-stringify';
import { messageOf } from '../../../base/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../base/json/value.ts';
import { parametersOf } from '../../../tools/schema/parameters.ts';
import { withMasksOf } from '../../../secrets/masked.ts';
import { declaredEffect, effectOf, EFFECTS } from '../../../tools/effect.ts';
import { argumentsSchema } from '../../../tools/tool.ts';
import { isUnknown, type LintedDescriptor } from '../subject.ts';
import { quote, shortList } from '../../../secrets/quote.ts';
import type { Change, SchemaField } from './change.ts';
import { schemaChanges } from './schema-changes.ts';

type Compare = (before: LintedDescriptor, after: LintedDescriptor) => Change[];

const COMPARISONS = {
  sideEffect: effectChanges,
  scope: scopeChanges,
  exposedTo: exposureChanges,
  title: wordingChanges('title'),
  description: wordingChanges('description'),
  annotations: annotationChanges,
  outputSchema: outputChanges,
  inputSchema: (before, after) =>
    changesIn('inputSchema', argumentsSchema(before), argumentsSchema(after)),
} satisfies Record<string, Compare>;

type Field = keyof typeof COMPARISONS;

const FIELDS = Object.keys(COMPARISONS) as Field[];

/** These decide a tool's effect, so one change of the effect stands for them. */
const EFFECT_HINTS = ['readOnlyHint', 'consequentialHint', 'destructiveHint'];

/** By hint, the value with which an agent takes less care, and what follows from it. */
const LESS_CARE = new Map<string, [boolean, string]>([
  ['untrustedContentHint', [false, 'an agent trusts the text that the tool returns']],
  ['consequentialHint', [false, 'an agent may call the tool without asking']],
  ['readOnlyHint', [true, 'an agent may call the tool without asking']],
]);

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
  const isMilder = EFFECTS.indexOf(is) < EFFECTS.indexOf(was);
  const message = `The effect changed from ${was} to ${is}${isMilder ? ', so an agent may call the tool without asking' : ''}.`;
  return [
    { path: '/sideEffect', message, harmless: false, safety: isMilder ? 'less-safe' : 'safer' },
  ];
}

function exposureChanges(
  { exposedTo: was = [] }: LintedDescriptor,
  { exposedTo: is = [] }: LintedDescriptor,
): Change[] {
  const changes = [
    { verb: 'now', origins: is.filter((origin) => !was.includes(origin)) },
    { verb: 'no longer', origins: was.filter((origin) => !is.includes(origin)) },
  ];
  return changes
    .filter(({ origins }) => origins.length > 0)
    .map(({ verb, origins }) => ({
      path: '/exposedTo',
      message: `The tool is ${verb} exposed to ${shortList(origins.map(quote))}.`,
      harmless: verb !== 'now',
      safety: verb === 'now' ? 'less-safe' : 'safer',
    }));
}

/** An addition is harmless unless it cannot be undone, or lets another origin in. */
export function newToolChange(
  tools: readonly LintedDescriptor[],
): Pick<Change, 'message' | 'harmless' | 'safety'> {
  const origins = tools.flatMap(({ exposedTo = [] }) => exposedTo);
  if (tools.some((tool) => declaredEffect(tool) === 'irreversible'))
    return { message: 'The tool is new, and irreversible.', harmless: false, safety: 'less-safe' };
  if (origins.length > 0)
    return {
      message: `The tool is new, and exposed to ${shortList(origins.map(quote))}.`,
      harmless: false,
      safety: 'less-safe',
    };
  return { message: 'The tool is new.', harmless: true };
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
  const hasSameEffect = effectOf(before) === effectOf(after);
  return [...new Set([...was!.keys(), ...is!.keys()])].flatMap((hint) => {
    const [careless, result] = LESS_CARE.get(hint) ?? [];
    const isLessSafe = was!.has(hint) !== is!.has(hint) && is!.has(hint) === careless;
    if (
      same(was!.get(hint), is!.get(hint)) ||
      (EFFECT_HINTS.includes(hint) && !(hasSameEffect && isLessSafe))
    )
      return [];
    const message = `The annotation ${quote(hint)} is now ${quote(is!.get(hint) ?? false)}${isLessSafe ? `, so ${result}` : ''}.`;
    const isSafer = careless !== undefined && was!.has(hint) === careless;
    const safety = isLessSafe ? 'less-safe' : isSafer ? 'safer' : undefined;
    return { path: '/annotations', message, harmless: !isLessSafe, ...(safety && { safety }) };
  });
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
