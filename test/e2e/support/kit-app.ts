import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DIST } from './browser.ts';
import { tempFolder } from './cli.ts';

/** Starts a module: `tool(name, handler, fields)` defines one that passes the strict rules. */
export const PRELUDE = `
import { createRegistry, ok } from 'toolscope/kit';
const registry = createRegistry();
const tool = (name, handler = () => ok(name), fields) => registry.defineTool({
  name, handler, description: 'A tool made for a test', scope: 'test', sideEffect: 'read',
  inputSchema: { type: 'object', additionalProperties: false }, ...fields,
});
`;

/** A folder with these files, in which the built package is installed, and any others named. */
export function kitApp(files, packages = []) {
  const folder = tempFolder(files);
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve(DIST, '..'), join(folder, 'node_modules/toolscope'), 'junction');
  for (const name of packages) {
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name), 'junction');
  }
  return folder;
}
