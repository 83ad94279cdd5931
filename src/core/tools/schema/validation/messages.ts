import type { JsonError } from 'json-schema-library';
import type { Json } from '../../../base/json/value.ts';
import { nearest } from '../../../base/nearest.ts';
import { count } from '../../../base/text.ts';
import { demandsUtc } from '../formats.ts';

// The library types an error's details as unknown; each message knows those of its own error.
// oxlint-disable-next-line typescript/no-explicit-any
type Details = Record<string, any>;

const TYPE_NAMES = new Map([
  ['string', 'a string'],
  ['number', 'a number'],
  ['integer', 'a whole number'],
  ['boolean', 'true or false'],
  ['array', 'an array'],
  ['object', 'an object'],
]);

const FORMAT_NAMES = new Map([
  ['date', 'a date, such as 2030-01-31'],
  ['date-time', 'a date and time with its zone, such as 2030-01-31T09:30:00Z'],
  ['time', 'a time with its zone, such as 09:30:00Z'],
  ['duration', 'a duration, such as PT1H30M'],
  ['email', 'an email address'],
  ['uri', 'a full URI, such as https://example.com/'],
  ['url', 'a full URL, such as https://example.com/'],
  ['uuid', 'a UUID'],
]);

const LISTED_VALUES = 10;
const READABLE_PATTERN = 60;

function either(choices: string[]): string {
  const unique = [...new Set(choices)];
  if (unique.length > LISTED_VALUES) {
    return `${unique.slice(0, LISTED_VALUES).join(', ')} or ${unique.length - LISTED_VALUES} more`;
  }
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(unique);
}

/** What a type, `const` or `enum` error asks for. `undefined` for any other error. */
export function wanted({ code, data }: JsonError): string[] | undefined {
  const { expected, values } = data as Details;
  if (code === 'type-error') {
    return [expected as string].flat().map((type) => TYPE_NAMES.get(type) ?? type);
  }
  if (code === 'enum-error') return (values as Json[]).map((value) => JSON.stringify(value));
  return code === 'union-error' ? (expected as string[]) : undefined;
}

function unknownProperty({ property, key, schema }: Details): string {
  const meant = nearest(String(property ?? key), Object.keys(schema.properties ?? {}));
  return `Is not in the schema${meant === undefined ? '' : `. Did you mean "${meant}"?`}`;
}

const formatName = (format: string): string => FORMAT_NAMES.get(format) ?? `a valid ${format}`;

/** The value is not plainly against its format, so the pattern beside it may ask for more. */
function formatPattern({ format, pattern }: Details): string {
  if (format === 'date-time' && demandsUtc(pattern)) {
    return 'Must be a date and time in UTC, such as 2030-01-31T09:30:00Z';
  }
  if (pattern.length <= READABLE_PATTERN) return `Must match the pattern ${pattern}`;
  return `Must be ${formatName(format)}, in a form that the schema's pattern allows`;
}

const matching = (amount: number): string => `${count(amount, 'item')} that "contains" accepts`;

/** By the library's error codes. No message repeats the value, which may be a password. */
const MESSAGES: Record<string, (details: Details) => string> = {
  'required-property-error': () => 'Is required',
  'missing-dependency-error': ({ given }) => `Is required when "${given}" is given`,
  'no-additional-properties-error': unknownProperty,
  'unevaluated-property-error': () => 'Is not in the schema',
  'invalid-property-name-error': ({ validationError }) =>
    `Has a name that is not allowed${validationError ? `. ${wordError(validationError)}` : ''}`,
  'min-properties-error': (d) => `Must have at least ${count(d.schema.minProperties, 'field')}`,
  'max-properties-error': (d) => `Must have at most ${count(d.schema.maxProperties, 'field')}`,
  'minimum-error': ({ schema }) =>
    `Must be ${schema.exclusiveMinimum === true ? 'more than' : 'at least'} ${schema.minimum}`,
  'maximum-error': ({ schema }) =>
    `Must be ${schema.exclusiveMaximum === true ? 'less than' : 'at most'} ${schema.maximum}`,
  'exclusive-minimum-error': ({ schema }) => `Must be more than ${schema.exclusiveMinimum}`,
  'exclusive-maximum-error': ({ schema }) => `Must be less than ${schema.exclusiveMaximum}`,
  'multiple-of-error': ({ multipleOf }) =>
    multipleOf === 1 ? 'Must be a whole number' : `Must be a multiple of ${multipleOf}`,
  'min-length-one-error': () => 'Must not be empty',
  'min-length-error': ({ schema }) =>
    schema.minLength === 1
      ? 'Must not be empty'
      : `Must have at least ${count(schema.minLength, 'character')}`,
  'max-length-error': ({ schema }) => `Must have at most ${count(schema.maxLength, 'character')}`,
  'pattern-error': ({ pattern }) => `Must match the pattern ${pattern}`,
  'format-error': ({ format }) => `Must be ${formatName(format)}`,
  'format-pattern-error': formatPattern,
  'min-items-one-error': () => 'Must have at least 1 item',
  'min-items-error': ({ schema }) => `Must have at least ${count(schema.minItems, 'item')}`,
  'max-items-error': ({ schema }) => `Must have at most ${count(schema.maxItems, 'item')}`,
  'additional-items-error': () => 'Has more items than the schema allows',
  'unevaluated-items-error': () => 'Is one item more than the schema allows',
  'unique-items-error': () => 'Repeats an earlier item',
  'contains-any-error': () => 'Must have at least 1 item',
  'contains-min-error': ({ schema }) => `Must have at least ${matching(schema.minContains ?? 1)}`,
  'contains-max-error': ({ schema }) => `Must have at most ${matching(schema.maxContains)}`,
  'multiple-one-of-error': () =>
    'Matches more than one of the "oneOf" options, but must match exactly one',
  'not-error': () => 'Is ruled out by the schema\'s "not"',
  'invalid-data-error': ({ schema }) =>
    schema?.items === false ? 'Has more items than the schema allows' : 'Is not allowed here',
};

export function wordError(error: JsonError): string {
  const choices = wanted(error);
  if (choices?.length) return `Must be ${either(choices)}`;
  return MESSAGES[error.code as string]?.(error.data) ?? 'Does not match the schema';
}
