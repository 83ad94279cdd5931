import { build, type Plugin, type Rolldown } from 'vite';

const SUFFIX = '?source';

/** `import text from './entry.ts?source'` gives that entry as one script, to run in a page. */
export function scriptSource(): Plugin {
  return {
    name: 'script-source',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(SUFFIX)) return null;
      const entry = id.slice(0, -SUFFIX.length);
      const [bundle] = (await build({
        configFile: false,
        logLevel: 'warn',
        publicDir: false,
        build: { write: false, lib: { entry, formats: ['iife'], name: 'entry' } },
      })) as Rolldown.RolldownOutput[];
      // The wrapper keeps the page's globals clean, and makes the entry's exports the script's value.
      const script = `(() => { ${bundle!.output[0].code}\nreturn typeof entry === 'object' ? entry : undefined; })()`;
      return `export default ${JSON.stringify(script)};`;
    },
  };
}
