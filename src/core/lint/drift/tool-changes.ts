import { stringify } from 'safe-stable-stringify';
import { messageOf } from '../../errors.ts';
import type { Json } from '../../json/value.ts';
import { effectOf, EFFECTS } from '../../tools/effect.ts';
import { argumentsSchema } from '../../tools/tool.ts';
import type { FileTool } from '../../tools/tools-file.ts';
import { quote } from '../text/quote.ts';
import type { Change } from './change.ts';
import { schemaChanges } from './schema-changes.ts';

const same = (a: Json | undefined, b: Json | undefined): boolean => stringify(a) === stringify(b);

export function toolChanges(before: FileTool, after: FileTool): Change[] {
  const changes: Change[] = [];
  const [was, is] = [effectOf(before), effectOf(after)];
  if (was !== is) {
    const harmless = EFFECTS.indexOf(is) < EFFECTS.indexOf(was);
    const message = `The effect changed from ${was} to ${is}.`;
    changes.push({ path: '/sideEffect', message, harmless });
  }
  if (before.scope !== after.scope) {
    const [from, to] = [before, after].map(({ scope }) => (scope ? quote(scope) : 'none'));
    const message = `The scope changed from ${from} to ${to}.`;
    changes.push({ path: '/scope', message, harmless: false });
  }
  for (const field of ['title', 'description', 'outputSchema'] as const) {
    if (same(before[field] || undefined, after[field] || undefined)) continue;
    changes.push({ path: `/${field}`, message: `The ${field} changed.`, harmless: true });
  }
  return changes.concat(inputChanges(before, after));
}

function inputChanges(before: FileTool, after: FileTool): Change[] {
  const [was, is] = [argumentsSchema(before), argumentsSchema(after)];
  // A schema that was left out is not an empty one; `schema-invalid` reports it.
  if (before.problem || after.problem || same(was, is)) return [];
  try {
    return schemaChanges(was, is);
  } catch (error) {
    const message = `The input schema changed, and could not be compared: ${messageOf(error)}`;
    return [{ path: '/inputSchema', message, harmless: false }];
  }
}
