import Ajv from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { validate } from '../../../src/core/tools/schema/validate.ts';
import { check, json, schemas } from '../../support/arbitrary-schemas.ts';

/** Where Ajv throws or errs: flawed schemas, an empty name, and the names of Object's members. */
const BEYOND_AJV = /"\$ref"|"format"|"\("|""[\],]|__proto__|constructor|toString/;
const PLAIN_VALUES = [-1, 0, 1, 2, 3, '', 'ab', [], [1], [1, 1], {}, { a: 1 }, { a: 'a', b: 0 }];

test('agrees with another validator on generated schemas', () => {
  const ajv = new Ajv({ strict: false });
  check(600, schemas({ junk: false }), json, (schema, generated) => {
    fc.pre(!BEYOND_AJV.test(JSON.stringify([schema, generated])));
    const isValid = ajv.compile(schema);
    for (const value of [generated, ...PLAIN_VALUES]) {
      expect(validate(schema, value).length === 0, JSON.stringify(value)).toBe(isValid(value));
    }
  });
});
