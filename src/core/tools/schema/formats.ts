import { textOf, type MergedSchema } from './merged.ts';

const EXAMPLES = new Map([
  ['date', '2030-01-31'],
  ['date-time', '2030-01-31T09:30:00Z'],
  ['time', '09:30:00Z'],
  ['duration', 'PT1H30M'],
  ['email', 'ada@example.com'],
  ['idn-email', 'ada@example.com'],
  ['hostname', 'example.com'],
  ['idn-hostname', 'example.com'],
  ['ipv4', '192.0.2.1'],
  ['ipv6', '2001:db8::1'],
  ['uri', 'https://example.com/'],
  ['url', 'https://example.com/'],
  ['iri', 'https://example.com/'],
  ['uri-reference', '/path'],
  ['uuid', '3f2b8c1e-5d4a-4b6f-9a7c-1e2d3c4b5a69'],
  ['json-pointer', '/path'],
  ['relative-json-pointer', '0/path'],
]);

/** Chromium describes these types of `<input>` by a regular expression in `format`. */
const CHROMIUM_INPUTS = [
  { type: 'time', start: '^([01][0-9]|2[0-3]):[0-5][0-9]', example: '09:30' },
  {
    type: 'datetime-local',
    start: '^[0-9]{4}-(0[1-9]|1[0-2])-[0-9]{2}T',
    example: '2030-01-31T09:30',
  },
  { type: 'month', start: '^[0-9]{4}-(0[1-9]|1[0-2])$', example: '2030-01' },
  { type: 'week', start: '^[0-9]{4}-W', example: '2030-W05' },
  { type: 'color', start: '^#[0-9a-zA-Z]{6}$', example: '#3366cc' },
];

export function chromiumInputType(format: string): string | undefined {
  return CHROMIUM_INPUTS.find(({ start }) => format.startsWith(start))?.type;
}

/**
 * Whether a pattern spells out the whole of a format that people know by name. Libraries such as
 * zod add one to every date and email address, and it is far too long to read.
 */
export function spellsOutFormat(format: unknown, pattern: string): boolean {
  return EXAMPLES.has(format as string) && pattern.startsWith('^') && pattern.endsWith('$');
}

/** Whether the pattern of a `date-time` takes `Z` and no offset, as zod's does by default. */
export function demandsUtc(pattern: string): boolean {
  return /Z\)*\$$/.test(pattern) && !/\[\\?[+-]\\?[+-]\]|\\\+/.test(pattern);
}

export function formatExample(merged: MergedSchema): string | undefined {
  const format = textOf(merged, 'format') ?? '';
  return (
    CHROMIUM_INPUTS.find(({ start }) => format.startsWith(start))?.example ?? EXAMPLES.get(format)
  );
}
