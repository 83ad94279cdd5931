// Packs the built extension as the Chrome Web Store takes it: the manifest at the archive's root.
import { readFileSync, writeFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { globSync } from 'tinyglobby';

const folder = 'dist/extension';
const files = globSync('**', { cwd: folder }).map((name) => [
  name,
  readFileSync(`${folder}/${name}`),
]);
const { version } = JSON.parse(readFileSync(`${folder}/manifest.json`, 'utf8'));
const archive = process.argv[2] ?? `toolscope-${version}.zip`;
writeFileSync(archive, zipSync(Object.fromEntries(files), { level: 9 }));
console.log(`Wrote ${archive}`);
