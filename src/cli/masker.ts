import { Masker } from '../core/secrets/masker.ts';

/** The CLI's one masker. It knows the API keys, the command line's URLs, and every call's secrets. */
export const masker = new Masker();

/** For stderr. It also masks a short password of the command line, which `masker` does not keep. */
export const commandMasker = masker.scope();

for (const [name, value] of Object.entries(process.env)) {
  if (name.endsWith('_API_KEY')) masker.keep(value?.trim());
}

for (const argument of process.argv.slice(2)) {
  const value = argument.replace(/^--[\w-]+=/, '');
  if (/^[^\s{]\S*$/.test(value)) commandMasker.learnAddress(value);
  else commandMasker.learnText(value);
}
