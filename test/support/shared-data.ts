import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Outside data is not part of the project: tests that read it skip where it is absent. */
export const SHARED_DATA = resolve(import.meta.dirname, '../../../shared/data');

export function skipWithoutSharedData({ skip }) {
  skip(!existsSync(SHARED_DATA), 'the outside data in ../shared/data is absent');
}
