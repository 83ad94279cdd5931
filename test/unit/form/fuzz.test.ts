import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { asForm, asJson, readDraft } from '../../../src/core/calls/form/draft.ts';
import { afterPicking } from '../../../src/core/calls/form/edit.ts';
import { entryOf } from '../../../src/core/calls/form/entry.ts';
import { planField } from '../../../src/core/calls/form/plan.ts';
import { read } from '../../../src/core/calls/form/read.ts';
import { withoutPasswords } from '../../../src/core/calls/form/secrets.ts';
import { sampleOf } from '../../../src/core/tools/schema/sample.ts';
import { validate } from '../../../src/core/tools/schema/validate.ts';
import { blankDraft } from '../../../src/ui/features/form/use-draft.ts';
import { args, asParsed, check, json, schemas } from '../../support/arbitrary-schemas.ts';
import { formOf, render } from './render.tsx';

test('any value passes through the form, the JSON view and storage unchanged', () => {
  check(1000, json, (given) => {
    const draft = { entry: entryOf(given) };
    const retyped = asForm({ entry: entryOf({}), json: ` ${asJson(draft).json}` });
    for (const each of [
      draft,
      asJson(draft),
      retyped,
      asParsed(withoutPasswords({}, draft, new Masker())),
    ]) {
      expect(JSON.stringify(readDraft(each))).toBe(
        JSON.stringify({ value: given, unreadable: [] }),
      );
    }
  });
});

test('whatever is typed as a number is refused, or sent as that number', () => {
  check(2000, fc.string({ unit: fc.constantFrom(...'0123456789+-.eE, '.split('')) }), (text) => {
    const { value, unreadable } = read({ kind: 'number', text });
    expect(value).toBe(unreadable.length > 0 ? undefined : Number(text));
  });
});

test('any schema, however malformed, renders blank, with any arguments, and with any option', () => {
  check(1000, schemas({ junk: true }), args, fc.nat(2), (inner, given, pick) => {
    for (const root of [inner, { ...inner, properties: { a: inner, b: inner } }]) {
      const blank = blankDraft({ inputSchema: root });
      expect(readDraft(blank).unreadable).toEqual([]);
      const entry = entryOf(given);
      const field = {
        schemas: [root],
        required: true,
        entry,
        plan: planField(formOf(root), [root], entry),
      };
      for (const each of [blank.entry, entry, afterPicking(formOf(root), field, [pick])]) {
        expect(render(root, each)).toContain('data-control');
      }
    }
  });
});

test('every string in the arguments is on show in the form', () => {
  const markers = (given, found = []) => {
    if (typeof given === 'string') return `marker${found.push(0)}x`;
    if (typeof given !== 'object' || given === null) return given;
    const entries = Object.entries(given).map(([key, each]) => [key, markers(each, found)]);
    return Array.isArray(given) ? entries.map(([, each]) => each) : Object.fromEntries(entries);
  };
  check(1000, schemas({ junk: false }), args, (inner, given) => {
    const marked = markers(given);
    const markup = render({ ...inner, properties: { a: inner, b: inner } }, entryOf(marked));
    for (const marker of JSON.stringify(marked).match(/marker\d+x/g) ?? [])
      expect(markup).toContain(marker);
  });
});

test('validation and sampling cope with any well-formed schema', () => {
  check(600, schemas({ junk: false }), json, (schema, given) => {
    for (const { pointer, message } of [given, sampleOf(schema)].flatMap((each) =>
      validate(schema, each),
    )) {
      expect(pointer).toMatch(/^(\/.*)?$/s);
      expect(message).not.toMatch(/undefined|\[object/);
    }
  });
});
