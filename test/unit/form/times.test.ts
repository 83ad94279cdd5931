import { afterEach, expect, test, vi } from 'vitest';
import { fromPicker, toPicker } from '../../../src/core/calls/form/times.ts';

afterEach(() => vi.unstubAllEnvs());

const WINTER = new Date('2030-01-31T12:00:00Z');

test.for([
  ['Asia/Tokyo', '+09:00', '+09:00'],
  ['Asia/Kathmandu', '+05:45', '+05:45'],
  ['America/St_Johns', '-03:30', '-02:30'],
  ['Europe/London', 'Z', '+01:00'],
])('in %s, a picked time is local time in both formats', ([zone, winter, summer]) => {
  vi.stubEnv('TZ', zone);
  for (const [format, picked, written] of [
    ['date-time', '2030-01-31T08:30', `2030-01-31T08:30:00${winter}`],
    ['date-time', '2030-07-01T00:00', `2030-07-01T00:00:00${summer}`],
    ['time', '08:30', `08:30:00${winter}`],
    ['time', '23:59:15', `23:59:15${winter}`],
  ]) {
    expect(fromPicker(format, picked, WINTER)).toBe(written);
    expect(toPicker(format, written, WINTER)).toBe(picked);
  }
});

test.for([
  ['date-time', '2030-01-30T23:30:00Z', '2030-01-31T08:30'],
  ['date-time', '2030-01-30t18:30:00.250-05:00', '2030-01-31T08:30'],
  ['date-time', '2030-01-31T08:30', '2030-01-31T08:30'],
  ['time', '23:30:00z', '08:30'],
  ['time', '08:30', '08:30'],
  ['time', '25:00:00Z', ''],
  ['date-time', 'tomorrow 8', ''],
  ['date-time', '', ''],
])('in Tokyo, the %s "%s" opens the picker at "%s"', ([format, text, shown]) => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  expect(toPicker(format, text)).toBe(shown);
});

test('clearing the picker clears the field', () => {
  expect(fromPicker('time', '')).toBe('');
});
