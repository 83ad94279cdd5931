import { expect, test } from 'vitest';
import { validate } from '../../../src/core/tools/schema/validate.ts';
import { DRAFTS, suiteGroups } from '../../support/schema-suite.ts';
import { skipWithoutSharedData } from '../../support/shared-data.ts';

const NEEDS_REMOTE =
  /metaschema|remote ref, containing|strict-tree|dynamic anchor and reference|\$ref and \$dynamicAnchor are independent|detached \$dynamicAnchor|^vocabulary/;
const LOCAL_CASES = { draft7: 900, 'draft2020-12': 1246 };

test.for(DRAFTS)(
  'agrees with the %s suite wherever no remote document is needed',
  (draft, context) => {
    skipWithoutSharedData(context);
    const cases = suiteGroups(draft)
      .filter(({ name }) => !NEEDS_REMOTE.test(name))
      .flatMap(({ name, schema, tests }) => tests.map((each) => ({ ...each, name, schema })));
    const wrong = cases
      .filter(({ schema, data, valid }) => (validate(schema, data).length === 0) !== valid)
      .map(({ name, description }) => `${name}: ${description}`);
    expect(wrong).toEqual([]);
    expect(cases).toHaveLength(LOCAL_CASES[draft]);
  },
);
