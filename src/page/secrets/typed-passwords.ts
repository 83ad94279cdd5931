import { LIMITS } from '../../core/limits.ts';
import { secretNameOf } from '../../core/secrets/names.ts';
import { clip } from '../../core/wording.ts';

const SECRET_PURPOSE = /password|one-time-code|cc-csc/;
const TYPED = ['text', 'tel', 'number'];

/** What the password controls under these roots hold. "Show password" makes one a text field. */
export function typedPasswords(roots: Iterable<ParentNode>): string[] {
  const isSecret = ({ type, autocomplete, name, id }: HTMLInputElement): boolean =>
    type === 'password' ||
    (TYPED.includes(type) && (SECRET_PURPOSE.test(autocomplete) || [name, id].some(isPassword)));
  const filled = [...roots]
    .flatMap((root) => [...root.querySelectorAll('input')])
    .filter((input) => input.value !== '' && isSecret(input));
  return [...new Set(filled.map(({ value }) => clip(value)))].slice(0, LIMITS.traceParts);
}

function isPassword(name: string): boolean {
  return secretNameOf(name) === 'password';
}
