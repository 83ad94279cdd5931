// Fails if files or folders import each other in a circle. The linter's `import/no-cycle` sees only
// cycles of files, so it misses two folders that import each other through different files.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';

/** Any relative path to a source file, so type-only imports, `import()` and workers count too. */
const REFERENCE = /['"](\.\.?\/[^'"?\n]+\.tsx?)['"?]/g;

/** For each file or folder: the siblings that it imports, each with one import as an example. */
const graph = new Map();

for (const file of globSync('{src,extension}/**/*.{ts,tsx}').sort()) {
  for (const [, path] of readFileSync(file, 'utf8').matchAll(REFERENCE)) {
    const target = posix.join(posix.dirname(file), path);
    if (target === file) continue;
    const [from, to] = siblingsOf(file, target);
    if (!graph.has(from)) graph.set(from, new Map());
    graph.get(from).set(to, `${file} imports ${target}`);
  }
}

/** The two entries of the nearest common folder that hold these files. */
function siblingsOf(...files) {
  const [a, b] = files.map((file) => file.split('/'));
  const depth = a.findIndex((name, index) => name !== b[index]) + 1;
  return [a, b].map((names) => names.slice(0, depth).join('/'));
}

const visited = new Set();

function visit(node, trail) {
  if (trail.includes(node)) return report([...trail.slice(trail.indexOf(node)), node]);
  if (visited.has(node)) return;
  visited.add(node);
  for (const next of graph.get(node)?.keys() ?? []) visit(next, [...trail, node]);
}

function report(cycle) {
  const imports = cycle.slice(1).map((to, index) => graph.get(cycle[index]).get(to));
  console.error([`Import cycle: ${cycle.join(' -> ')}`, ...imports].join('\n  '));
  process.exitCode = 1;
}

for (const node of graph.keys()) visit(node, []);
