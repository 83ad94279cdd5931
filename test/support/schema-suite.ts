import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHARED_DATA } from './shared-data.ts';

export const readShared = (...path) => JSON.parse(readFileSync(join(SHARED_DATA, ...path), 'utf8'));

export const DRAFTS = ['draft7', 'draft2020-12'];

/** The groups of the JSON Schema Test Suite: a schema, and instances that are valid or not. */
export function suiteGroups(draft) {
  return readdirSync(join(SHARED_DATA, 'json-schema-suite', draft)).flatMap((file) =>
    readShared('json-schema-suite', draft, file).map((group) => ({
      ...group,
      name: `${file}: ${group.description}`,
    })),
  );
}
