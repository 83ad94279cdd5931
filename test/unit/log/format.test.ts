import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { InputError } from '../../../src/core/base/errors.ts';
import { pack, toEntry, unpack } from '../../../src/core/calls/log/entry.ts';
import { readLog } from '../../../src/core/calls/log/read-log.ts';
import { recordOf } from '../../fakes/records.ts';

const SAMPLE = readFileSync(new URL('../../formats/log-v1.jsonl', import.meta.url), 'utf8');
const [FIRST, SECOND] = SAMPLE.split('\n');
const read = (content) => readLog(Buffer.from(content), 'calls.jsonl', new Masker());
const changed = (fields) => JSON.stringify({ ...JSON.parse(FIRST), ...fields });

const parsed = (content) =>
  content
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const savedAgain = (entries) => entries.map((entry) => JSON.parse(pack(entry).line));

test('version 1 still opens whole, and tells which calls were sent', () => {
  const { entries, problems } = read(SAMPLE);
  expect(problems).toEqual([]);
  expect(entries[0].result).toContain('9007199254740993');
  expect(savedAgain(entries)).toEqual(
    parsed(SAMPLE).map((call, index) => ({ ...call, version: 2, sent: index < 2 })),
  );
});

test('version 2 opens, and is saved again as it was', () => {
  const sample = readFileSync(new URL('../../formats/log-v2.jsonl', import.meta.url), 'utf8');
  expect(savedAgain(read(sample).entries)).toEqual(parsed(sample));
});

test('any call comes back from its line', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.string({ unit: 'binary' }), (value, result) => {
      const { line } = pack(toEntry(recordOf({ args: { value }, result }), {}, new Masker()));
      expect(read(line)).toEqual({ entries: [unpack(line)], problems: [] });
    }),
    { seed: 1 },
  );
});

test('a row stays small, whatever its call holds', () => {
  const big = 'x'.repeat(1e6);
  const { row, line } = pack(recordOf({ args: { big }, result: big }));
  expect(JSON.stringify(row).length).toBeLessThan(700);
  expect(row.size).toBe(line.length);
});

test.each([
  ['a byte-order mark', `\ufeff${SAMPLE}`],
  ['CRLF', SAMPLE.replaceAll('\n', '\r\n')],
  ['blank lines and spaces', `\n${SAMPLE.replaceAll('\n', '  \n\n')}`],
  ['no last line break', SAMPLE.trim()],
])('reads a file with %s', (_, content) => {
  expect(read(content)).toEqual(read(SAMPLE));
});

test.each([
  [SECOND.slice(0, 60), /^Line 2: invalid JSON at column \d+: /],
  ['[1]', /^Line 2: expected a JSON object/],
  [changed({ version: 3 }), /^Line 2: it has format version 3\. Update Toolscope/],
  [changed({ version: 2 }), /^Line 2: "sent" is missing/],
  [changed({ version: undefined }), /^Line 2: "version" must be 1 or 2/],
  [changed({ tool: undefined }), /^Line 2: "tool" is missing/],
  [changed({ args: undefined }), /^Line 2: "args" is missing/],
  [changed({ outcome: 'fine' }), /^Line 2: "outcome" must be .*"ok".*, not "fine"/],
  [changed({ startedAt: 1e20 }), /^Line 2: "startedAt" must be/],
  [changed({ error: { name: 'E' } }), /^Line 2: "error.message" is missing/],
  [FIRST.replace('"CAFÉ-10"', '9007199254740993'), /^Line 2: \/args\/code: JavaScript cannot/],
  [FIRST.replace('"CAFÉ-10"', '['.repeat(9999) + ']'.repeat(9999)), /^Line 2: it is nested too/],
])('a bad line is named, and costs no other (%#)', (line, problem) => {
  const { entries, problems } = read([FIRST, line, SECOND].join('\n'));
  expect(entries).toHaveLength(2);
  expect(problems).toEqual([expect.stringMatching(problem)]);
});

test.each([
  ['\n', 'calls.jsonl is empty.'],
  ['name,age\n'.repeat(100_000), 'calls.jsonl is not a call log. Line 1: invalid JSON'],
  [JSON.stringify(JSON.parse(FIRST), null, 2), 'one whole call on each line'],
  [`[${FIRST}]`, 'one whole call on each line'],
  [Buffer.from(`\ufeff${SAMPLE}`, 'utf16le'), 'is not UTF-8 text'],
])('a file with no call is refused with the cause (%#)', (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('a password in a file is not taken in', () => {
  const [entry] = read(changed({ args: { password: 'hunter2' } })).entries;
  expect(entry).toMatchObject({ args: {}, passwords: [{ pointer: '/password', type: 'string' }] });
});

test('a damaged file gives calls that can be stored, or an InputError', () => {
  const damage = fc.tuple(fc.nat(SAMPLE.length), fc.nat(40), fc.string());
  fc.assert(
    fc.property(fc.array(damage, { maxLength: 6 }), (edits) => {
      const content = edits.reduce(
        (text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut),
        SAMPLE,
      );
      try {
        for (const entry of read(content).entries) expect(unpack(pack(entry).line)).toEqual(entry);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
