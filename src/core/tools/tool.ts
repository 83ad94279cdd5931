import { isJsonObject, type Json, type JsonObject } from '../base/json/value.ts';
import { LIMITS } from '../base/limits.ts';

export const TOOL_SOURCES = ['imperative', 'declarative', 'polyfill', 'agent-tools'] as const;
export type ToolSource = (typeof TOOL_SOURCES)[number];

/** The names that both WebMCP and MCP accept. */
export const TOOL_NAME = /^[\w.-]{1,128}$/;

/** A tool as its author declared it. Nothing here has been checked for sense: that is lint's job. */
export interface ToolDescriptor {
  name: string;
  title?: string;
  description: string;
  /** Absent or empty: the tool takes no parameters. */
  inputSchema?: Json;
  outputSchema?: Json;
  annotations?: JsonObject;
  sideEffect?: string;
  scope?: string;
  /** The other origins that may list and call it: an option of `registerTool`. */
  exposedTo?: string[];
}

/** Identifies an iframe across reloads, which change its id. */
export interface FramePlace {
  url: string;
  /** Its number among its parent's frames, from 1. A nested frame has a path, such as `2.1`. */
  position: string;
}

/** One registration, in one document. Immutable: a change makes a new object. */
export interface Tool extends ToolDescriptor {
  /** Differs for every registration, even of an equal descriptor. */
  id: string;
  frameId: string;
  /** Absent for the top frame. */
  frame?: FramePlace;
  origin: string;
  source: ToolSource;
  /**
   * It was registered before the probe started, so only the fields that the browser keeps are
   * known. `sideEffect`, `scope` and the other annotations stay unknown until the page reloads.
   */
  partial?: boolean;
  /** Only a polyfill holds it, so the browser's own `getTools()` lacks it. */
  isPolyfillOnly?: boolean;
  /** The names of the descriptor's fields that WebMCP does not have. */
  otherFields?: string[];
  /** Why a part of the descriptor is missing: unreadable, or past a limit. */
  problem?: string;
  /** `url:line:column` of the page's code that registered it. */
  registeredAt?: string;
  /** The callers of that code, the nearest first, since it may be a library's. */
  registeredBy?: string[];
  /** For a declarative tool: whether it submits itself, and its password controls' names. */
  form?: { autoSubmit: boolean; passwords: string[] };
}

/** A registration that the browser or a polyfill rejected. */
export interface Refusal {
  name: string;
  reason: string;
  /** The name was taken, so the earlier handler still runs. */
  duplicate: boolean;
  registeredAt?: string;
  registeredBy?: string[];
}

/** The key under which drafts and preferences are stored. Unlike the id, it survives a reload. */
export function toolKey({ origin, name }: Pick<Tool, 'origin' | 'name'>): string {
  return `${origin} ${name}`;
}

export function nameInKey(key: string): string {
  return key.slice(key.indexOf(' ') + 1);
}

/** The schema that a caller works with: a tool without one takes an object. */
export function argumentsSchema({ inputSchema }: Pick<ToolDescriptor, 'inputSchema'>): JsonObject {
  return isJsonObject(inputSchema) && Object.keys(inputSchema).length > 0
    ? inputSchema
    : { type: 'object', properties: {} };
}

/** Estimated tokens that offering the tool adds to each model request, at 4 characters a token. */
export function contextCost({ name, description, inputSchema }: ToolDescriptor): number {
  return Math.ceil(JSON.stringify({ name, description, inputSchema }).length / 4);
}

export const DESCRIPTOR_KEYS = [
  'name',
  'title',
  'description',
  'inputSchema',
  'outputSchema',
  'annotations',
  'sideEffect',
  'scope',
] as const;

/** The names of a descriptor's other fields that have a value. One may be a slip for a real field. */
export function otherFieldsOf(
  descriptor: object,
  known: readonly string[] = ['execute'],
): string[] | undefined {
  const real: readonly string[] = [...DESCRIPTOR_KEYS, ...known];
  const others = Object.entries(descriptor).flatMap(([key, value]) =>
    value == null || real.includes(key) || key.length > LIMITS.fieldName ? [] : key,
  );
  return others.length > 0 ? others.slice(0, LIMITS.otherFields) : undefined;
}
