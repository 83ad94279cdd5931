import type { Json, JsonObject } from '../../base/json/value.ts';
import { splitWords } from '../../base/split-words.ts';
import { clip } from '../../base/text.ts';
import { withHints } from '../../secrets/shapes.ts';
import type { Control } from '../../tools/recording.ts';
import type { Parameter, ValueSchema } from './draft.ts';

/** A longer list of choices is the app's data, and would be out of date in a schema. */
const MOST_CHOICES = 30;
/** Numbered options are rows of a table, which may name people and will change, unless they are one of these. */
const SCALE =
  /^(?:priority|severity|urgency|level|status|state|type|kind|rating|size|month|day|weekday|visibility|sort)$/;
const LONGEST_DESCRIPTION = 150;
const FORMATS: Record<string, ValueSchema['format']> = { email: 'email', date: 'date', url: 'uri' };

const PERSONAL = new Set(
  `user username name firstname lastname login author owner assignee account member customer email mail phone
  address street city zip postcode birthday dob ssn iban by to from recipient sender lat lng latitude longitude`.split(
    /\s+/,
  ),
);

/** A value under such a name never goes into a draft, however plain it looks. */
export function mayBePersonal(name: string): boolean {
  return splitWords(name).some(
    (word) => PERSONAL.has(word) || PERSONAL.has(word.replace(/s$/, '')),
  );
}

export function isIdName(name: string): boolean {
  return /^(?:id|ids|uuid|slug|pk)$/.test(splitWords(name).at(-1) ?? '');
}

/** The parameters of a draft, and the values that they had in the recording. */
export class Parameters {
  readonly list: Parameter[] = [];
  readonly recorded: JsonObject = {};
  readonly #bySource = new Map<string, Parameter>();

  /** `source` identifies what it stands for, so that a value which is sent twice is asked for once. */
  add(
    source: string,
    wanted: string,
    recorded: Json | undefined,
    rest: Omit<Parameter, 'name'>,
  ): Parameter {
    const known = this.#bySource.get(source);
    if (known) return known;
    const stem = identifierOf(wanted);
    let name = stem;
    for (let number = 2; this.list.some((each) => each.name === name); number++)
      name = stem + number;
    const parameter = { name, ...rest };
    this.list.push(parameter);
    this.#bySource.set(source, parameter);
    if (recorded !== undefined) this.recorded[name] = recorded;
    return parameter;
  }
}

/** `ticket[due_date]` gives `due_date`. */
function identifierOf(wanted: string): string {
  const last = wanted.split(/[[\].]/).findLast((part) => /[a-z]/i.test(part)) ?? '';
  const name = last
    .replace(/^[^a-z]+/i, '')
    .replace(/\W+(\w?)/g, (_, next: string) => next.toUpperCase())
    .slice(0, 40);
  return !name ? 'value' : name in Object.prototype ? `${name}Value` : name;
}

export function described(text: string): string {
  const words = withHints(
    text
      .replace(/\s+/g, ' ')
      .replace(/(?:[\s:*：…]|\.\.\.)+$/, '')
      .trim(),
  );
  return clip(words.charAt(0).toUpperCase() + words.slice(1), LONGEST_DESCRIPTION);
}

export function wordsOf(name: string): string {
  return splitWords(name, /[\p{L}\p{N}]+/gu).join(' ');
}

/** The schema of a control. `sent` is its value in the request, whose type the server expects. */
export function schemaOfControl(
  control: Control,
  key: string,
  sent: Json,
  required: boolean,
): ValueSchema {
  const { type, label, choices, min, max, minLength, maxLength, pattern } = control;
  const title = described(label || wordsOf(key) || 'The value');
  if (typeof control.value === 'boolean') return { type: 'boolean', description: title };
  const isNumber = typeof [sent].flat()[0] === 'number';
  if (choices) {
    const real = choices.filter(({ value }) => value !== '');
    const coded = real.filter((each) => each.value.toLowerCase() !== each.label.toLowerCase());
    const areRecords =
      coded.some((each) => /^\d+$/.test(each.value) && !/\d/.test(each.label)) &&
      !splitWords(`${key} ${label}`).some((word) => SCALE.test(word));
    const isData =
      areRecords ||
      real.length === 0 ||
      real.length > MOST_CHOICES ||
      mayBePersonal(`${key} ${label}`) ||
      real.some((each) => /@|\w{24}/.test(each.value + ' ' + each.label));
    const asNumbers = isNumber && real.every(({ value }) => String(Number(value)) === value);
    const one: ValueSchema = {
      type: asNumbers ? 'number' : 'string',
      ...(!isData && {
        enum: [...new Set(real.map(({ value }) => (asNumbers ? Number(value) : value)))],
      }),
    };
    const meanings = isData
      ? 'its id'
      : coded.map((each) => `${each.value} is ${each.label}`).join(', ');
    const description = coded.length > 0 ? described(`${title}: ${meanings}`) : title;
    return Array.isArray(control.value)
      ? { type: 'array', description, items: one }
      : { ...one, description };
  }
  if (isNumber || type === 'number' || type === 'range')
    return defined({
      type: control.isWhole ? 'integer' : 'number',
      description: title,
      minimum: min,
      maximum: max,
    });
  return defined({
    type: 'string',
    description: title,
    format: Object.hasOwn(FORMATS, type) ? FORMATS[type] : undefined,
    pattern: pattern && anchored(pattern),
    minLength: minLength ?? (required ? 1 : undefined),
    maxLength,
  });
}

/** The schema of a value that no control explains. */
export function schemaOfValue(value: Json, description: string, isId: boolean): ValueSchema {
  if (Array.isArray(value)) {
    const { description: _own, ...items } = schemaOfValue(value[0] ?? '', '', isId);
    return { type: 'array', description, items };
  }
  if (typeof value === 'boolean') return { type: 'boolean', description };
  if (typeof value === 'number')
    return isId && Number.isInteger(value)
      ? { type: 'integer', description, minimum: Math.min(1, value) }
      : { type: 'number', description };
  return { type: 'string', description, ...(value !== '' && { minLength: 1 }) };
}

/** A control's pattern is for its whole value. One that only the `v` flag allows is left out. */
function anchored(pattern: string): string | undefined {
  try {
    return new RegExp(`^(?:${pattern})$`, 'u').source;
  } catch {
    return undefined;
  }
}

function defined(schema: ValueSchema): ValueSchema {
  return Object.fromEntries(
    Object.entries(schema).filter(([, value]) => value !== undefined),
  ) as ValueSchema;
}
