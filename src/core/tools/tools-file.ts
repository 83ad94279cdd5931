import { InputError } from '../base/errors.ts';
import { groupBy } from '../base/group-by.ts';
import { anyObject, inFile, list, record } from '../base/json/fields.ts';
import { tryParseJson } from '../base/json/try-parse.ts';
import {
  isJsonObject,
  nestsDeeperThan,
  ownValue,
  type Json,
  type JsonObject,
} from '../base/json/value.ts';
import { LIMITS } from '../base/limits.ts';
import { count } from '../base/text.ts';
import type { Gap } from './gaps.ts';
import type { ManifestTool } from './manifest.ts';
import { PATH, ROLE_NAME, ROUTE_FIELDS, ROUTES, TOOL_NAME_FIELD, type Route } from './route.ts';
import { otherFieldsOf, TOOL_SOURCES, type Tool, type ToolSource } from './tool.ts';

/** A file written by hand may leave out the fields that `toManifest` adds. */
export type FileTool = Omit<ManifestTool, 'source' | 'origin'> &
  Partial<ManifestTool> &
  Pick<Tool, 'otherFields'>;

export interface RouteContents {
  tools: FileTool[];
  actions: string[];
  /** The page invites its user to sign in. One that begins to has probably lost its login. */
  offersSignIn?: boolean;
}

/** One route's part of a contract. */
export interface RoutePart extends Route, RouteContents {
  /** The pattern of the page that the calls in `after` lead to, if they leave `path`. */
  leadsTo?: string;
  /** The role that read it. */
  role?: string;
}

export interface ToolsFile {
  tools: FileTool[];
  /** Absent where the file does not list its page's `data-agent-action` values. */
  actions?: string[];
  /** What was not read of the page that the file was saved from. */
  gaps?: Gap[];
  /** Absent from the contract of a single page. */
  routes?: RoutePart[];
  /** The routes as each role reads them. `routes` then has what any role does. */
  roles?: Record<string, RoutePart[]>;
}

const TEXT_FIELDS = ['title', 'description', 'origin', 'sideEffect', 'scope', 'problem'] as const;

/** Reads a list of tools, `{tools: [...]}` or a saved contract. Lint judges what is in them. */
export function readToolsFile(value: Json, fileName: string): ToolsFile {
  const refuse = (cause: string): never => {
    throw new InputError(`${fileName}: ${cause}.`);
  };
  const { tools, actions, version, gaps, routes, roles } = isJsonObject(value)
    ? value
    : { tools: value };
  if (!Array.isArray(tools)) return refuse('expected a list of tools, or {"tools": [...]}');
  if (tools.some(isEvalCase)) refuse('it holds eval cases, not tools');
  // Other people's files have a `version` too, but no `actions`.
  if (actions !== undefined && typeof version === 'number' && version > 1) {
    refuse(`it is in format version ${version}, which needs a newer Toolscope`);
  }
  if (tools.length > LIMITS.toolsPerTab) {
    refuse(
      `its ${count(tools.length, 'tool')} pass the limit of ${count(LIMITS.toolsPerTab, 'tool')}`,
    );
  }
  if (actions != null && !isTextList(actions)) refuse('"actions" must be a list of strings');
  const descriptors = inFile(fileName, () => readTools(tools, 'tool'));
  // Other people's files may have `routes` of another kind, but then no `version`.
  const hasRoutes = routes != null && version === 1;
  return {
    tools: descriptors,
    actions: isTextList(actions) ? actions : undefined,
    gaps: Array.isArray(gaps) ? gaps.flatMap(readGap) : undefined,
    routes: hasRoutes ? inFile(fileName, () => readRoutes(routes, descriptors)) : undefined,
    ...(hasRoutes &&
      roles != null && { roles: inFile(fileName, () => readRoles(roles, descriptors)) }),
  };
}

function readTools(entries: Json[], noun: string): FileTool[] {
  return entries.map((entry, index) => {
    const fault = faultIn(entry);
    if (fault) throw new InputError(`${noun} ${index + 1} ${fault}.`);
    return readTool(entry as JsonObject);
  });
}

/** What a contract says of one role. There is nothing if it lacks the role. */
export function forRole(file: ToolsFile, role: string | undefined): ToolsFile | undefined {
  if (role === undefined) return file;
  const routes = file.roles && Object.hasOwn(file.roles, role) ? file.roles[role] : undefined;
  return (
    routes && {
      tools: [...new Set(routes.flatMap(({ tools }) => tools))],
      actions: [...new Set(routes.flatMap(({ actions }) => actions))],
      gaps: file.gaps,
      routes,
    }
  );
}

function readRoles(value: Json, descriptors: FileTool[]): ToolsFile['roles'] {
  const entries = Object.entries(record(ROLE_NAME, anyObject).read(value, 'roles'));
  return Object.fromEntries(
    entries.map(([role, { routes = null }]) => [
      role,
      readRoutes(routes, descriptors, `roles.${role}.routes`).map((part) => ({ ...part, role })),
    ]),
  );
}

/** Gives each route its descriptors. Unlike a config, a contract may have fields from a later release. */
function readRoutes(value: Json, descriptors: FileTool[], field = 'routes'): RoutePart[] {
  const known = (entry: Json): Json =>
    isJsonObject(entry)
      ? Object.fromEntries(
          Object.entries(entry).filter(([key]) => Object.hasOwn(ROUTE_FIELDS, key)),
        )
      : entry;
  const routes = ROUTES.read(Array.isArray(value) ? value.map(known) : value, field);
  const shared = groupBy(descriptors, ({ name }) => name);
  return routes.map((route, index) => {
    const at = `${field}[${index}]`;
    const entry = (value as JsonObject[])[index]!;
    const { tools = null, variants = [], actions = [], leadsTo } = entry;
    if (!Array.isArray(variants)) throw new InputError(`"${at}.variants" must be a list of tools.`);
    if (!isTextList(actions)) throw new InputError(`"${at}.actions" must be a list of strings.`);
    const own = groupBy(readTools(variants, `in "${at}", variant`), ({ name }) => name);
    const describe = (name: string): FileTool[] => {
      const found = own.get(name) ?? shared.get(name);
      if (found) return found;
      throw new InputError(`"${at}" names the tool "${name}", which the file does not describe.`);
    };
    return {
      ...route,
      leadsTo: leadsTo === undefined ? undefined : PATH.read(leadsTo, `${at}.leadsTo`),
      tools: [...new Set(list(TOOL_NAME_FIELD).read(tools, `${at}.tools`))].flatMap(describe),
      actions,
      offersSignIn: entry.offersSignIn === true || undefined,
    };
  });
}

/** An evals file is also a list of objects that have a name. */
function isEvalCase(entry: Json): boolean {
  return ['messages', 'expectedCall'].some((field) => ownValue(entry, field) !== undefined);
}

function readGap(entry: Json): Gap[] {
  const message = ownValue(entry, 'message');
  return typeof message === 'string' ? [{ message }] : [];
}

function isTextList(value: Json | undefined): value is string[] {
  return Array.isArray(value) && value.every((member) => typeof member === 'string');
}

function faultIn(entry: Json): string | undefined {
  if (!isJsonObject(entry)) return 'is not an object';
  if (typeof entry.name !== 'string' || entry.name === '') return 'has no "name"';
  const field = TEXT_FIELDS.find((each) => entry[each] != null && typeof entry[each] !== 'string');
  if (field) return `has a "${field}" that is not a string`;
  if (entry.exposedTo != null && !isTextList(entry.exposedTo))
    return 'has an "exposedTo" that is not a list of origins';
  if (entry.annotations == null || isJsonObject(entry.annotations)) return undefined;
  return 'has "annotations" that are not an object';
}

function readTool(entry: JsonObject): FileTool {
  const tool: FileTool = { name: entry.name as string, description: '' };
  for (const field of TEXT_FIELDS) if (entry[field] != null) tool[field] = entry[field] as string;
  if (TOOL_SOURCES.includes(entry.source as ToolSource)) tool.source = entry.source as ToolSource;
  if (isTextList(entry.exposedTo) && entry.exposedTo.length > 0) tool.exposedTo = entry.exposedTo;
  const otherFields = otherFieldsOf(entry, ['source', 'origin', 'problem', 'exposedTo']);
  if (otherFields) tool.otherFields = otherFields;
  const parts = {
    inputSchema: readSchema(entry.inputSchema),
    outputSchema: readSchema(entry.outputSchema),
    annotations: (entry.annotations ?? undefined) as JsonObject | undefined,
  };
  const problem = limitPassed(parts as JsonObject, tool.description);
  return Object.assign(tool, problem ? { problem } : parts);
}

/** Older browsers and polyfills report a schema as JSON text. */
function readSchema(schema: Json | undefined): Json | undefined {
  return (typeof schema === 'string' ? (tryParseJson(schema) ?? schema) : schema) ?? undefined;
}

function limitPassed(parts: JsonObject, description: string): string | undefined {
  if (nestsDeeperThan(parts, LIMITS.descriptorDepth)) {
    return `Its schemas were left out: they are nested deeper than the limit of ${LIMITS.descriptorDepth}.`;
  }
  if (JSON.stringify(parts).length + description.length <= LIMITS.descriptorSize) return undefined;
  return 'Its schemas were left out: the descriptor is past the limit of 1 MB.';
}
