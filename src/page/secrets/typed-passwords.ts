import { LIMITS } from '../../core/base/limits.ts';
import { secretNameOf } from '../../core/secrets/names.ts';
import { clip } from '../../core/base/text.ts';

const SECRET_PURPOSE = /password|one-time-code|cc-csc/;
const TYPED = ['text', 'tel', 'number'];

/** What the password fields among these controls hold. "Show password" makes one a text field. */
export function typedPasswords(controls: Element[]): string[] {
  const isSecret = ({ type, autocomplete, name, id }: HTMLInputElement): boolean =>
    type === 'password' ||
    (TYPED.includes(type) && (SECRET_PURPOSE.test(autocomplete) || [name, id].some(isPassword)));
  const filled = controls.filter(
    (each): each is HTMLInputElement =>
      each instanceof HTMLInputElement && each.value !== '' && isSecret(each),
  );
  return [...new Set(filled.map(({ value }) => clip(value)))].slice(0, LIMITS.traceParts);
}

function isPassword(name: string): boolean {
  return secretNameOf(name) === 'password';
}
