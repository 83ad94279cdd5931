/**
 * The browser's pickers work in local time and give no time zone, while the `date-time` and `time`
 * formats need one. For both, a picked time is the user's local time, written with their offset.
 */

export type TimeFormat = 'date-time' | 'time';

const MINUTE_MS = 60_000;
const DAY_AND_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/i;

export function isTimeFormat(format: string): format is TimeFormat {
  return format === 'date-time' || format === 'time';
}

/** In Tokyo, `08:30` becomes `08:30:00+09:00`. A time without a day takes today's offset. */
export function fromPicker(format: TimeFormat, picked: string, now: Date = new Date()): string {
  if (picked === '') return '';
  const seconds = /(?:^|T)\d\d:\d\d$/.test(picked) ? ':00' : '';
  return picked + seconds + offsetText(format === 'time' ? now : new Date(picked));
}

/** A picked date and time in UTC, for a schema that takes no offset. */
export function fromPickerInUtc(picked: string): string {
  const instant = new Date(picked);
  return Number.isNaN(instant.getTime()) ? picked : instant.toISOString().replace('.000Z', 'Z');
}

/** A value in any zone as local time, in the picker's notation. Empty if it cannot be read. */
export function toPicker(format: TimeFormat, text: string, now: Date = new Date()): string {
  const isTime = format === 'time';
  const whole = isTime ? `2000-01-01T${text.trim()}` : text.trim();
  if (!DAY_AND_TIME.test(whole)) return '';
  const hasZone = /(?:Z|[+-]\d\d:?\d\d)$/i.test(whole);
  const instant = new Date(hasZone ? whole : `${whole}Z`);
  if (Number.isNaN(instant.getTime())) return '';
  const shift = hasZone ? offsetMinutes(isTime ? now : instant) * MINUTE_MS : 0;
  const local = new Date(instant.getTime() + shift).toISOString();
  return local.slice(isTime ? 11 : 0, 19).replace(/:00$/, '');
}

function offsetMinutes(date: Date): number {
  return -Math.round(date.getTimezoneOffset());
}

function offsetText(date: Date): string {
  const minutes = offsetMinutes(date);
  if (!minutes) return 'Z';
  const parts = [Math.trunc(minutes / 60), minutes % 60].map((part) =>
    String(Math.abs(part)).padStart(2, '0'),
  );
  return (minutes > 0 ? '+' : '-') + parts.join(':');
}
