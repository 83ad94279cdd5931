import { tryParseJson } from '../../core/base/json/try-parse.ts';
import type { Json } from '../../core/base/json/value.ts';
import { cookiesIn, leavesOf } from '../../core/runs/suggest/request.ts';
import type { Kept } from '../../core/tools/recording.ts';
import { attribute } from '../submission.ts';

/** A longer value is the app's data, and no token. */
const LONGEST = 64 * 1024;
const NAMES_TOKEN = /[cx]srf|nonce|token/i;

/** Where the page keeps what a request may need, with the likeliest source of a token first. */
export function keptValues(): Kept[] {
  return [
    inElements,
    () => cookiesIn(document.cookie),
    () => inStorage('localStorage'),
    () => inStorage('sessionStorage'),
    inGlobals,
  ].flatMap((read) => {
    try {
      return read();
    } catch {
      // A sandboxed page has no storage.
      return [];
    }
  });
}

function inElements(): Kept[] {
  const named = (element: { localName: string; name: string }): string =>
    `${element.localName}[name=${JSON.stringify(element.name)}]`;
  const inputs = Array.from(
    document.querySelectorAll<HTMLInputElement>('input[type="hidden" i][name]'),
  );
  const firsts = new Map(inputs.toReversed().map(({ name, value }) => [name, value]));
  // Some frameworks give each form a token of its own.
  const scopeOf = ({ name, value, form }: HTMLInputElement): string => {
    const ending = form && /\/[a-z_-]+\/?$/i.exec(attribute(form, 'action') ?? '')?.[0];
    return ending && firsts.get(name) !== value ? `form[action$="${ending}"] ` : '';
  };
  return [
    ...Array.from(document.querySelectorAll<HTMLMetaElement>('meta[name]'), (meta): Kept => ({
      place: 'meta',
      name: named(meta),
      value: meta.content,
    })),
    ...inputs.map((input): Kept => ({
      place: 'input',
      name: scopeOf(input) + named(input),
      value: input.value,
    })),
  ];
}

function inStorage(place: 'localStorage' | 'sessionStorage'): Kept[] {
  return Object.entries<string>(window[place])
    .filter(([name, value]) => value.length <= LONGEST && !name.includes('@'))
    .flatMap(([name, value]) => [
      { place, name, value },
      ...within(place, name, tryParseJson(value)),
    ]);
}

/** Only plain values are read, so that no getter of the page runs. */
function inGlobals(): Kept[] {
  const plain = (owner: object): [string, unknown][] =>
    Object.entries(Object.getOwnPropertyDescriptors(owner)).flatMap(
      ([name, { enumerable, value }]) => (enumerable ? [[name, value as unknown]] : []),
    );
  return plain(window).flatMap(([name, value]): Kept[] => {
    if (typeof value === 'string')
      return NAMES_TOKEN.test(name) ? [{ place: 'window', name, value }] : [];
    if (!/^\D/.test(name) || value?.constructor !== Object) return [];
    const tokens = plain(value).filter(
      ([key, each]) => NAMES_TOKEN.test(key) && typeof each === 'string',
    );
    return within('window', name, Object.fromEntries(tokens) as Json);
  });
}

function within(place: Kept['place'], name: string, value: Json | undefined): Kept[] {
  return leavesOf(value).flatMap(({ path, value: leaf }) =>
    typeof leaf === 'string' && path.every((step) => typeof step === 'string')
      ? { place, name, path, value: leaf }
      : [],
  );
}
