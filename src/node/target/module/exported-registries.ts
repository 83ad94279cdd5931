import type { Registry, Tool } from '../../../kit/index.ts';

export type ExportedRegistry = Pick<Registry, 'describeTools' | 'callTool'> & Partial<Registry>;

/** Deep enough for `module.exports = { tools: [tool] }`, which arrives as a default export. */
const DEPTH = 3;

/**
 * The registries and tools among a module's exports, each tool once. They are known by their
 * shape, since the module brings its own copy of the kit. Refused tools have `standIns`, which are left out.
 */
export function exportedRegistries(
  exports: object,
  standIns: ReadonlySet<object>,
): ExportedRegistry[] {
  const values = [...new Set(flatten(exports, DEPTH))].filter((each) => !standIns.has(each));
  const registries = [
    ...new Map(values.filter(isRegistry).map((each) => [each.callTool, each])).values(),
  ];
  const covered = new Set(
    registries.flatMap((each) => each.describeTools().map(({ name }) => name)),
  );
  const loose = values.filter(isTool).filter(({ name }) => !covered.has(name));
  return [...registries, ...loose.map(asRegistry)];
}

function flatten(value: unknown, depth: number): object[] {
  if (typeof value !== 'object' || value === null) return [];
  if (depth === 0 || isTool(value) || !isCollection(value)) return [value];
  const children =
    value instanceof Map || value instanceof Set ? [...value.values()] : Object.values(value);
  return [value, ...children.flatMap((child) => flatten(child, depth - 1))];
}

/** Anything else, such as a database client, is none of our business. */
function isCollection(value: object): boolean {
  const prototypes = [null, Object.prototype, Array.prototype, Map.prototype, Set.prototype];
  return prototypes.includes(Object.getPrototypeOf(value) as object | null);
}

function isRegistry(value: Partial<Registry>): value is ExportedRegistry {
  return typeof value.describeTools === 'function' && typeof value.callTool === 'function';
}

function isTool(value: Partial<Tool<unknown>>): value is Tool<unknown> {
  return typeof value.name === 'string' && typeof value.call === 'function';
}

function asRegistry(tool: Tool<unknown>): ExportedRegistry {
  return {
    describeTools: () => [tool],
    callTool: (_name, input, options) => tool.call(input, options),
  };
}
