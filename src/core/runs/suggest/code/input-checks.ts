import type { Parameter, ValueSchema } from '../draft.ts';
import { lines, literal, quoted } from './literals.ts';

const FORMATS = {
  email: ['an email address', (value: string) => `/^[^@\\s]+@[^@\\s]+$/.test(${value})`],
  date: [
    'a date as YYYY-MM-DD',
    (value: string) => `/^\\d{4}-\\d\\d-\\d\\d$/.test(${value}) && Date.parse(${value}) < Infinity`,
  ],
  uri: ['a URL', (value: string) => `URL.canParse(${value})`],
} as const;

/** The browser does not validate a tool's input, so plain JavaScript must. */
export function checkOf({ name, schema, required }: Parameter): string {
  const value = `input.${name}`;
  const test = `!(${testOf(schema, value)})`;
  return lines(
    `if (${required ? test : `${value} !== undefined && ${test}`}) {`,
    `  return { error: ${quoted(`${name} must be ${wantsOf(schema)}.`)} };`,
    '}',
  );
}

function testOf(schema: ValueSchema, value: string): string {
  const { type, format, pattern, minLength, maxLength, minimum, maximum, items } = schema;
  if (schema.enum) return `${literal(schema.enum)}.includes(${value})`;
  if (items) return `Array.isArray(${value}) && ${value}.every((item) => ${testOf(items, 'item')})`;
  const numbers = { integer: 'Number.isInteger', number: 'Number.isFinite' }[type as string];
  return [
    numbers ? `${numbers}(${value})` : `typeof ${value} === '${type}'`,
    minimum !== undefined && `${value} >= ${minimum}`,
    maximum !== undefined && `${value} <= ${maximum}`,
    minLength && (minLength === 1 ? `${value} !== ''` : `[...${value}].length >= ${minLength}`),
    maxLength !== undefined && `[...${value}].length <= ${maxLength}`,
    format && FORMATS[format][1](value),
    pattern && `new RegExp(${quoted(pattern)}, 'u').test(${value})`,
  ]
    .filter(Boolean)
    .join(' && ');
}

function wantsOf(schema: ValueSchema): string {
  const { type, format, pattern, minLength, maxLength, minimum, maximum, items } = schema;
  if (schema.enum) return `one of ${schema.enum.join(', ')}`;
  if (items) return `a list, with each item ${wantsOf(items)}`;
  if (type === 'boolean') return 'true or false';
  const range = (least?: number, most?: number): string =>
    [least !== undefined && `at least ${least}`, most !== undefined && `at most ${most}`]
      .filter(Boolean)
      .join(' and ');
  if (type !== 'string')
    return `a ${type === 'integer' ? 'whole ' : ''}number${range(minimum, maximum).replace(/^./, ' of $&')}`;
  const length = range(minLength === 1 ? undefined : minLength, maxLength);
  const noun = format ? FORMATS[format][0] : minLength === 1 ? 'some text' : 'text';
  return `${noun}${length && ` of ${length} characters`}${pattern ? ` that matches ${pattern}` : ''}`;
}

export function zodOf({ schema, required }: Parameter): string {
  return `${zodType(schema)}${required ? '' : '.optional()'}.describe(${quoted(schema.description ?? '')})`;
}

function zodType(schema: ValueSchema): string {
  const { type, format, pattern, minLength, maxLength, minimum, maximum, items } = schema;
  if (schema.enum) return `z.${type === 'string' ? 'enum' : 'literal'}(${literal(schema.enum)})`;
  if (items) return `z.array(${zodType(items)})`;
  const start = format
    ? { email: 'email', date: 'iso.date', uri: 'url' }[format]
    : type === 'integer'
      ? 'int'
      : type;
  const [least, most] = [minimum ?? minLength, maximum ?? maxLength];
  return [
    `z.${start}()`,
    least !== undefined && `.min(${least})`,
    most !== undefined && `.max(${most})`,
    pattern && `.regex(new RegExp(${quoted(pattern)}, 'u'))`,
  ]
    .filter(Boolean)
    .join('');
}
