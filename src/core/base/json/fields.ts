import { InputError } from '../errors.ts';
import { isJsonObject, nestsDeeperThan, type Json, type JsonObject } from './value.ts';
import { nearest } from '../nearest.ts';
import { clip } from '../text.ts';

/** One part of a settings file: how to read it, and the JSON Schema that says the same to editors. */
export interface Field<T> {
  schema: JsonObject;
  /** `at` names the part in messages, such as `routes[0].path`. */
  read(value: Json, at: string): T;
}

type Fields<T> = { [Name in keyof T]-?: Field<Exclude<T[Name], undefined>> };

/** A deep value would overflow the stack of `JSON.stringify`. */
function quote(value: Json): string {
  return nestsDeeperThan(value, 8) ? 'a nested value' : clip(JSON.stringify(value), 80);
}

export function refuse(at: string, expected: string, value: Json): never {
  throw new InputError(`"${at}" must be ${expected}, not ${quote(value)}.`);
}

/** Runs a reader, and puts the file's name in front of what it refuses. */
export function inFile<T>(fileName: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${fileName}: ${error.message}`) : error;
  }
}

export function described<T>(description: string, field: Field<T>): Field<T> {
  return { ...field, schema: { description, ...field.schema } };
}

export function text(expected: string, pattern = /\S/): Field<string> {
  return {
    schema: { type: 'string', pattern: pattern.source },
    read: (value, at) =>
      typeof value === 'string' && pattern.test(value) ? value : refuse(at, expected, value),
  };
}

export const flag: Field<boolean> = {
  schema: { type: 'boolean' },
  read: (value, at) => (typeof value === 'boolean' ? value : refuse(at, 'true or false', value)),
};

/** Timers overflow past this. */
const LONGEST_MS = 2 ** 31 - 1;

export const milliseconds: Field<number> = {
  schema: { type: 'integer', minimum: 1, maximum: LONGEST_MS },
  read: (value, at) =>
    typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= LONGEST_MS
      ? value
      : refuse(at, `a whole number of milliseconds from 1 to ${LONGEST_MS}`, value),
};

export const anyObject: Field<JsonObject> = {
  schema: { type: 'object' },
  read: (value, at) => (isJsonObject(value) ? value : refuse(at, 'an object', value)),
};

export function choice<T extends string>(choices: readonly T[]): Field<T> {
  return {
    schema: { enum: [...choices] },
    read: (value, at) =>
      choices.includes(value as T)
        ? (value as T)
        : refuse(at, `one of ${choices.join(', ')}`, value),
  };
}

/** One of many names. Unlike `choice`, it answers a typo with the nearest name, not with them all. */
export function knownName(noun: string, names: readonly string[]): Field<string> {
  return {
    schema: { enum: [...names] },
    read(value) {
      if (typeof value === 'string' && names.includes(value)) return value;
      const meant = typeof value === 'string' && nearest(value, names);
      throw new InputError(
        `there is no ${noun} ${quote(value)}.${meant ? ` Did you mean "${meant}"?` : ''}`,
      );
    },
  };
}

export function list<T>(item: Field<T>): Field<T[]> {
  return {
    schema: { type: 'array', items: item.schema },
    read: (value, at) =>
      Array.isArray(value)
        ? value.map((each, index) => item.read(each, `${at}[${index}]`))
        : refuse(at, 'a list', value),
  };
}

/** An object whose keys the user chooses. */
export function record<T>(key: Field<string>, member: Field<T>): Field<Record<string, T>> {
  return {
    schema: { type: 'object', propertyNames: key.schema, additionalProperties: member.schema },
    read: (value, at) =>
      Object.fromEntries(
        Object.entries(anyObject.read(value, at)).map(([name, each]) => [
          key.read(name, at),
          member.read(each, `${at}.${name}`),
        ]),
      ),
  };
}

/** An object with fixed keys. Any other key is refused, since a typo would silently do nothing. */
export function object<T>(fields: Fields<T>, required: (keyof T & string)[] = []): Field<T> {
  const byName = new Map(Object.entries<Field<unknown>>(fields));
  const properties = Object.fromEntries([...byName].map(([name, { schema }]) => [name, schema]));
  return {
    schema: {
      type: 'object',
      properties,
      ...(required.length > 0 && { required }),
      additionalProperties: false,
    },
    read(value, at) {
      const given = anyObject.read(value, at);
      const setting = knownName(at ? `setting of "${at}" named` : 'setting', [...byName.keys()]);
      const entries = Object.entries(given).map(([name, each]) => [
        name,
        byName.get(setting.read(name, at))!.read(each, at ? `${at}.${name}` : name),
      ]);
      const missing = required.find((name) => !Object.hasOwn(given, name));
      if (missing) throw new InputError(`"${at}" has no "${missing}".`);
      return Object.fromEntries(entries) as T;
    },
  };
}
