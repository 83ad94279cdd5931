import { ownValue, type Json } from '../../base/json/value.ts';
import { fingerprint } from '../../tools/schema/equal.ts';
import { refOf } from '../../tools/schema/refs.ts';
import {
  entriesOf,
  impliedType,
  narrowed,
  propertyNamesOf,
  requiredOf,
  mergeSchemas,
  textOf,
  typesOf,
  valuesOf,
  type MergedSchema,
} from '../../tools/schema/merged.ts';
import { choicesOf, type Choice } from './choices.ts';

/** One option of a union. */
export interface Option {
  /** The option's own schema. */
  own: MergedSchema;
  /** The field's merged schema, once the option is taken. */
  merged: MergedSchema;
}

/** A property whose value tells the options apart, such as `type: "card"`. */
export interface Tag {
  name: string;
  required: boolean;
  description?: string;
  /** For each option, the values that select it. */
  choices: Choice[][];
}

export function optionsOf(merged: MergedSchema, schemas: Json[]): Option[] {
  return schemas
    .map((schema) => ({
      own: mergeSchemas(merged.root, [schema]),
      merged: narrowed(merged, [schema]),
    }))
    .filter((option) => !option.merged.impossible && typesOf(option.merged)?.length !== 0);
}

export function isNullOption({ own }: Option): boolean {
  const choices = choicesOf(own);
  return choices?.length === 1 && choices[0]!.value === null;
}

const SHAPING = ['type', 'properties', 'items', 'prefixItems', 'enum', 'const', 'anyOf', 'oneOf'];

/** False where the options only add rules, as in "either `id` or `email` is required". */
export function needsChoosing(options: Option[]): boolean {
  return options.some(
    ({ own }) => own.fault ?? SHAPING.some((key) => valuesOf(own, key).length > 0),
  );
}

export function tagOf(options: Option[]): Tag | undefined {
  const property = ({ own }: Option, name: string): MergedSchema =>
    mergeSchemas(
      own.root,
      valuesOf(own, 'properties').map((all) => ownValue(all, name) ?? true),
    );

  for (const [name] of valuesOf(options[0]!.own, 'properties').flatMap(entriesOf)) {
    if (!options.every((option) => choicesOf(property(option, name))?.length)) continue;
    const choices = options.map((option) => {
      const listed = choicesOf(property(option, name))!;
      return listed.length === 1 ? [{ title: textOf(option.own, 'title'), ...listed[0]! }] : listed;
    });
    const values = choices.flat().map(({ value }) => fingerprint(value));
    if (new Set(values).size < values.length) continue;
    const required = options.every(({ merged }) => requiredOf(merged).includes(name));
    const descriptions = new Set(
      options.map((option) => textOf(property(option, name), 'description')),
    );
    return {
      name,
      required,
      choices,
      description: descriptions.size === 1 ? [...descriptions][0] : undefined,
    };
  }
  return undefined;
}

export function labelOf({ own, merged }: Option, index: number): string {
  const [ref] = own.parts.map(refOf);
  const named = textOf(own, 'title') ?? ref?.split(/[/#]/).at(-1);
  if (named) return named;
  const listed = choicesOf(own)?.map(({ value }) => JSON.stringify(value));
  if (listed) return abridged(listed, ' | ');
  const names = propertyNamesOf(own);
  if (names.length > 0) return `{ ${abridged(names, ', ')} }`;
  const type = typesOf(merged)?.join(' | ') ?? impliedType(merged) ?? `option ${index + 1}`;
  const format = textOf(own, 'format');
  return format ? `${type} (${format})` : type;
}

function abridged(words: string[], separator: string): string {
  return (words.length > 4 ? [...words.slice(0, 3), '…'] : words).join(separator);
}
