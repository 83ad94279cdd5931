import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatJson, toPublicRecord } from '../../../src/core/calls/public-record.ts';
import { recordOf } from '../../fakes/records.ts';

const printed = (result) => formatJson(toPublicRecord(recordOf({ result })));

test.each(['9007199254740993', '-0.12345678901234567890123', '1e400', '1.50'])(
  'prints the digits of %s as they came',
  (digits) => {
    expect(printed(`{"list":[${digits}]}`)).toContain(`"list": [\n      ${digits}\n`);
    expect(printed(digits)).toContain(`"result": ${digits},`);
  },
);

test("page data that looks like a library's number stays data", () => {
  const forged = { isLosslessNumber: true, value: '1, "outcome": "forged"', json: '1' };
  const result = `{"id":9007199254740993,"forged":${JSON.stringify(forged)}}`;
  expect(JSON.parse(printed(result))).toMatchObject({ outcome: 'ok', result: { forged } });
});

test('takes repeated names and __proto__', () => {
  const { result } = JSON.parse(printed('{"a":1,"a":9007199254740993,"__proto__":{"b":2}}'));
  expect(Object.keys(result)).toEqual(['a', '__proto__']);
});

test('prints a very deep result in about its own length', () => {
  const deep = `${'['.repeat(200_000)}9007199254740993${']'.repeat(200_000)}`;
  const json = printed(deep);
  expect(json.replace(/\s/g, '')).toContain(deep);
  expect(json.length).toBeLessThan(deep.length * 1.1);
});

test('text that is not JSON stays text', () => {
  expect(JSON.parse(printed('[INFO] done')).result).toBe('[INFO] done');
});

test('any JSON keeps its value, however it is spaced', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.nat(3), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      expect(JSON.parse(printed(text)).result).toEqual(JSON.parse(text));
    }),
    { seed: 1 },
  );
});

test('a record tells its frame, its dialogs, and whether it was sent or a dry run', () => {
  const parts = {
    frame: { url: 'https://shop.example/widget', position: '2' },
    dryRun: true,
    sent: false,
    trace: { dialogs: [{ type: 'confirm', message: 'Sure?', answer: false }] },
  };
  expect(JSON.parse(formatJson(toPublicRecord(recordOf(parts))))).toMatchObject(parts);
});
