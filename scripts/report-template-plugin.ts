import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { build, type Plugin, type Rolldown } from 'vite';

const ID = 'virtual:report-template';

/** Gives the HTML report as text, with its viewer inside and a place for its data. */
export function reportTemplate(): Plugin {
  return {
    name: 'report-template',
    resolveId: (id) => (id === ID ? `\0${ID}` : null),
    load: async (id) =>
      id === `\0${ID}` ? `export default ${JSON.stringify(await buildTemplate())};` : null,
  };
}

async function buildTemplate(): Promise<string> {
  const entry = resolve(import.meta.dirname, '../src/ui/report-page/main.tsx');
  const [bundle] = (await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    define: { 'process.env.NODE_ENV': '"production"' },
    oxc: { jsx: { development: false } },
    build: {
      // The icons have a directive for React's server components.
      rolldownOptions: { checks: { moduleLevelDirective: false } },
      write: false,
      lib: { entry, formats: ['iife'], name: 'report', cssFileName: 'report' },
    },
  })) as Rolldown.RolldownOutput[];
  const [{ code }, styles] = bundle!.output;
  // React has such a text in a string, where it would change how the parser finds the script's end.
  const script = code.replace(/<(?=\/?script|!--)/gi, '\\x3c');
  const hash = createHash('sha256').update(script).digest('base64');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<title>Toolscope report</title>
<style>${String((styles as Rolldown.OutputAsset).source)}</style>
</head>
<body>
<noscript>{{summary}} The rest of this report needs JavaScript.</noscript>
<div id="root"></div>
<script id="report" type="application/json">{{data}}</script>
<script>${script}</script>
</body>
</html>`;
}
