import fc from 'fast-check';

const hex = (char) => char.charCodeAt(0).toString(16).padStart(4, '0');

/** The ways in which a page or a model may repeat a secret inside a text. */
export const SPELLINGS = [
  (text) => text,
  (text) => JSON.stringify({ text }),
  (text) => `got ${JSON.stringify(JSON.stringify([text]))}`,
  (text) => `/in?q=${encodeURIComponent(text)}`,
  (text) => `/in?${new URLSearchParams({ next: `/?${new URLSearchParams({ q: text })}` })}`,
  (text) => encodeURI(text).replace(/%../g, (escape) => escape.toLowerCase()),
  (text) => `"${text.replace(/\W/g, (char) => `\\u${hex(char)}`)}"`,
  (text) => `<b>${text.replace(/[<>&"']/g, (char) => `&#${char.charCodeAt(0)};`)}</b>`,
];

export const SCHEMA = {
  type: 'object',
  properties: {
    word: { type: 'string', format: 'password' },
    codes: { type: 'array', items: { $ref: '#/$defs/code' } },
    note: { type: 'string' },
    count: { type: 'integer' },
  },
  $defs: { code: { type: 'string', writeOnly: true } },
};

/** The places in the arguments of a tool of `SCHEMA` where a value is known to be a secret. */
const PLACES = [
  (secret) => ({ word: secret }),
  (secret) => ({ codes: [secret] }),
  (secret) => ({ password: secret }),
  (secret) => ({ accounts: [{ login: { api_key: secret } }] }),
  (secret) => ({ dsn: `db://ann:${encodeURIComponent(secret)}@host/main` }),
  (secret) => ({ link: `https://shop.example/?access_token=${encodeURIComponent(secret)}` }),
  (secret) => ({ body: JSON.stringify({ password: secret }) }),
];

/** Every secret has this word in it, with its own number. No spelling changes it. */
const MARKER = /zebra\d+x/g;

const unit = fc.constantFrom(...'a4n "\'\\%+&/é😀<'.match(/./gsu));
const part = fc.string({ unit, maxLength: 6 });

export const secretOf = (number) =>
  fc.tuple(part, part).map(([head, tail]) => `${head}zebra${number}x${tail}`);

/** One secret for each place: the arguments that hold it, and a text that repeats it. */
export const plantedSecrets = fc.tuple(
  ...PLACES.map((place, index) =>
    fc.tuple(secretOf(index), fc.constantFrom(...SPELLINGS)).map(([secret, spell]) => ({
      secret,
      args: place(secret),
      echo: spell(secret),
    })),
  ),
);

/** Each planted secret that the text gives away, with the words around it. */
export function leaksIn(text) {
  return Array.from(text.matchAll(MARKER), ({ index }) =>
    text.slice(Math.max(0, index - 80), index + 30),
  );
}
