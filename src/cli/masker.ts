import { Masker } from '../core/secrets/masker.ts';

/** The command's one masker. It knows the API keys, the command line's URLs, and every call's secrets. */
export let masker = new Masker();

/** For stderr. It also masks a short password of the command line, which `masker` does not keep. */
export let commandMasker = masker.scope();

export function beginMasking(args: string[]): void {
  masker = new Masker();
  commandMasker = masker.scope();
  for (const [name, value] of Object.entries(process.env)) {
    if (name.endsWith('_API_KEY')) masker.keep(value?.trim());
  }
  for (const argument of args) {
    const value = argument.replace(/^--[\w-]+=/, '');
    if (/^[^\s{]\S*$/.test(value)) commandMasker.learnAddress(value);
    else commandMasker.learnText(value);
  }
}
