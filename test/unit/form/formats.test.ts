import { afterEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { fromPickerInUtc } from '../../../src/core/calls/form/times.ts';
import { demandsUtc } from '../../../src/core/tools/schema/formats.ts';
import { validate } from '../../../src/core/tools/schema/validate.ts';

afterEach(() => vi.unstubAllEnvs());

test.for([
  [z.toJSONSchema(z.email()), 'ada', 'Must be an email address'],
  [z.toJSONSchema(z.iso.date()), '31.1.2030', 'Must be a date, such as 2030-01-31'],
  [
    z.toJSONSchema(z.iso.datetime()),
    '2030-01-31T08:30:00+09:00',
    'Must be a date and time in UTC, such as 2030-01-31T09:30:00Z',
  ],
  [
    z.toJSONSchema(z.uuidv7()),
    '3f2b8c1e-5d4a-4b6f-9a7c-1e2d3c4b5a69',
    "Must be a UUID, in a form that the schema's pattern allows",
  ],
  [{ format: 'email', pattern: '^.+@a\\.org$' }, 'ada', 'Must be an email address'],
  [{ format: 'email', pattern: '^.+@a\\.org$' }, 'a@b.org', 'Must match the pattern ^.+@a\\.org$'],
])(
  'a value that fails the pattern of a known format is told in words: $2',
  ([schema, value, message]) => {
    expect(validate(schema, value)).toEqual([{ pointer: '', message }]);
  },
);

test.for([{}, { precision: 3 }, { offset: true }, { local: true, offset: true }])(
  "zod's date-time with %j is known to demand UTC just if it refuses an offset",
  (options) => {
    const schema = z.iso.datetime(options);
    const takesOffset = schema.safeParse('2030-01-31T08:30:00.000+09:00').success;
    expect(demandsUtc(z.toJSONSchema(schema).pattern)).toBe(!takesOffset);
  },
);

test('a picked local time can be written in UTC', () => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  expect(['2030-01-31T08:30', ''].map(fromPickerInUtc)).toEqual(['2030-01-30T23:30:00Z', '']);
});
