import { resolve } from 'node:path';
import { build } from 'vite';

const ENTRY = resolve(import.meta.dirname, 'virtual-entry.js');

/** The production build of a script that imports this project's packages. */
export async function bundle(source) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'silent',
    publicDir: false,
    define: { 'process.env.NODE_ENV': '"production"' },
    plugins: [
      {
        name: 'entry',
        resolveId: (id) => (id === ENTRY ? id : null),
        load: (id) => (id === ENTRY ? source : null),
      },
    ],
    build: { write: false, minify: false, lib: { entry: ENTRY, name: 'entry', formats: ['iife'] } },
  });
  return output[0].code;
}
