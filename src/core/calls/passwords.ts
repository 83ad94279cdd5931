import type { Password } from '../secrets/arguments.ts';
import type { SecretHints } from '../secrets/fields.ts';
import { Masker } from '../secrets/masker.ts';
import { maskRecord } from '../secrets/record.ts';
import type { CallRecord } from './record.ts';

export { splitPasswords, withPasswords, type Password } from '../secrets/arguments.ts';
export { MASK } from '../secrets/masker.ts';

function maskerFor(passwords: readonly Password[]): Masker {
  const masker = new Masker().scope();
  for (const { value } of passwords) masker.learn(String(value));
  return masker;
}

export function maskPasswords(text: string, passwords: readonly Password[]): string {
  return maskerFor(passwords).text(text);
}

export function redactRecord(
  tool: SecretHints,
  record: CallRecord,
  earlier: readonly Password[] = [],
): { record: CallRecord; passwords: Password[] } {
  return maskRecord(maskerFor(earlier), tool, record);
}
