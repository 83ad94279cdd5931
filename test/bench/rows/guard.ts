import { execFile } from 'node:child_process';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { FLOOR } from '../contenders.ts';
import { pageHtml } from '../pages.ts';
import { nearBaseline } from '../targets.ts';
import { rest } from '../timing.ts';

const MODULES = 500;

const READ = `register(0, {
  annotations: { readOnlyHint: true },
  execute: async ({ query }) => (await fetch('/shelf?' + new URLSearchParams({ query }))).json(),
})`;

/** The library has no other way to time these, and each build must run in a process of its own. */
async function samplesOf(work, { dist }, url) {
  await rest();
  const library = pathToFileURL(join(dist, 'cli/library.js')).href;
  const script = resolve(import.meta.dirname, '../in-session.mjs');
  const { stdout } = await promisify(execFile)(process.execPath, [script, library, work, url]);
  return JSON.parse(stdout);
}

export const GUARD_ROWS = [
  {
    id: 'guarded-read',
    work: 'a read that fetches, as `check` calls it',
    without: ['peer', FLOOR.name],
    targets: [nearBaseline(1.15)],
    measure({ contender, site }) {
      site.route('/shelf', '{"books":[]}');
      return samplesOf('read', contender, site.page(pageHtml(READ)));
    },
  },
  {
    id: 'modules',
    work: `the load of a page of ${MODULES} modules`,
    without: ['peer', FLOOR.name],
    targets: [nearBaseline(1.15)],
    measure({ contender, site }) {
      const imports = Array.from(
        { length: MODULES },
        (_, index) => `import '${site.route(`/module-${index}.js`, `export default ${index};`)}';`,
      );
      const html = `${pageHtml('registerMany(10)')}<script type="module">${imports.join('')}</script>`;
      return samplesOf('load', contender, site.page(html));
    },
  },
];
