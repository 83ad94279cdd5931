import { InputError } from '../base/errors.ts';
import { isJsonObject, nestsDeeperThan, type Json, type JsonObject } from '../base/json/value.ts';
import { LIMITS } from '../base/limits.ts';
import { count } from '../base/text.ts';
import {
  anyObject,
  described,
  flag,
  list,
  object,
  refuse,
  text,
  type Field,
} from '../base/json/fields.ts';

/** A call on the way to a route. An argument may be a `Reference`. */
export interface Step {
  tool: string;
  arguments?: JsonObject;
  /** It is guarded if its tool is a read, and else rehearsed. Other steps are the user's own calls. */
  guarded?: boolean;
}

/** A place in an app that has tools: a page, and perhaps some calls made on it. */
export interface Route {
  /** From the origin on, with any query and hash. */
  path: string;
  /** The pages that `path` is a sample of, such as `/products/:id`. */
  pattern?: string;
  name?: string;
  redirectsTo?: string;
  after?: Step[];
  waitFor?: string[];
  /** The role that visits it may have no right to, so its tools are not waited for long. */
  isOptional?: boolean;
}

/** Stands for a value in the latest result of a tool. It is written `{"$from": "<tool>#/<pointer>"}`. */
export interface Reference {
  tool: string;
  pointer: string;
}

const REFERENCE = /^([^#]+)#(\/.*|)$/s;

export function writeReference({ tool, pointer }: Reference): JsonObject {
  return { $from: `${tool}#${pointer}` };
}

/** A copy of a value, with each reference replaced. `at` names the value in a message. */
export function replaceReferences(
  value: Json,
  replace: (reference: Reference) => Json,
  at = 'arguments',
): Json {
  if (Array.isArray(value)) return value.map((item) => replaceReferences(item, replace, at));
  if (!isJsonObject(value)) return value;
  if (Object.hasOwn(value, '$from')) {
    const match = typeof value.$from === 'string' && REFERENCE.exec(value.$from);
    if (match && Object.keys(value).length === 1) {
      return replace({ tool: match[1]!, pointer: match[2]! });
    }
    return refuse(at, 'written like {"$from": "search#/items/0/id"}', value);
  }
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [
      key,
      replaceReferences(member, replace, `${at}.${key}`),
    ]),
  );
}

/** Whether the way to a route has a step whose writes are held. Its page must then be thrown away. */
export function isGuarded({ after = [] }: Route): boolean {
  return after.some(({ guarded }) => guarded);
}

/** Identifies a route in a config and in its contract. */
export function routeKey({ path, name, after = [] }: Route): string {
  return JSON.stringify([path, name ?? after.map(({ tool }) => tool)]);
}

/** "/products/:id", "/ (results)" or "/ after search". */
export function routeLabel({ path, pattern = path, name, after = [] }: Route): string {
  if (name) return `${pattern} (${name})`;
  return after.length > 0
    ? `${pattern} after ${after.map(({ tool }) => tool).join(' → ')}`
    : pattern;
}

/** Only the fields that a config has, in a fixed order. */
export function bareRoute({ path, pattern, name, redirectsTo, after, waitFor }: Route): Route {
  return { path, pattern, name, redirectsTo, after, waitFor };
}

export const TOOL_NAME_FIELD = text("a tool's name");

export const ROLE_NAME = text(
  'a name of letters, digits, "_" and "-", such as "viewer"',
  /^[A-Za-z][\w-]{0,63}$/,
);

// A URL parser drops tabs and line breaks, and takes "//" or "/\" for the start of another host.
export const PATH = text(
  'a path that starts with one "/", such as "/cart"',
  /^\/(?![/\\])[^\t\n\r]*$/,
);

const STEP = object<Step>(
  {
    tool: described('The tool to call.', TOOL_NAME_FIELD),
    arguments: described(
      'Its arguments. {"$from": "<tool>#/<pointer>"} stands for a value in an earlier result.',
      anyObject,
    ),
    guarded: described('Holds its writes, so that the server gets none of them.', flag),
  },
  ['tool'],
);

const STEPS: Field<Step[]> = {
  schema: list(STEP).schema,
  read(value, at) {
    const steps = list(STEP).read(value, at);
    const called = new Set<string>();
    for (const [index, { tool, arguments: args = {} }] of steps.entries()) {
      const place = `${at}[${index}].arguments`;
      if (nestsDeeperThan(args, LIMITS.descriptorDepth)) {
        throw new InputError(
          `"${place}" is nested deeper than the limit of ${LIMITS.descriptorDepth}.`,
        );
      }
      const checkSource = (source: Reference): Json => {
        if (called.has(source.tool)) return null;
        throw new InputError(
          `"${place}" takes a value from "${source.tool}", which no earlier step calls.`,
        );
      };
      replaceReferences(args, checkSource, place);
      called.add(tool);
    }
    return steps;
  },
};

export const ROUTE_FIELDS = {
  path: described('The path on the origin of "url", with any query and hash.', PATH),
  pattern: described('The pages that "path" is a sample of, such as /products/:id.', PATH),
  name: described('Tells apart several routes that have the same path.', text('a name')),
  redirectsTo: described('The path that the page is expected to end on.', PATH),
  after: described('Calls to make once the page has loaded. They need no approval.', STEPS),
  waitFor: described('Tools to wait for before the route is read.', list(TOOL_NAME_FIELD)),
};

const ROUTE_LIST = list(object<Omit<Route, 'isOptional'>>(ROUTE_FIELDS, ['path']));

export const ROUTES: Field<Route[]> = {
  schema: ROUTE_LIST.schema,
  read(value, at) {
    const routes = ROUTE_LIST.read(value, at);
    if (routes.length > LIMITS.routes) {
      throw new InputError(`"${at}" passes the limit of ${count(LIMITS.routes, 'route')}.`);
    }
    const keys = new Set<string>();
    for (const [index, route] of routes.entries()) {
      if (keys.has(routeKey(route))) {
        throw new InputError(
          `"${at}[${index}]" repeats the route "${routeLabel(route)}". Remove it, or give it a "name" of its own.`,
        );
      }
      keys.add(routeKey(route));
    }
    return routes;
  },
};
