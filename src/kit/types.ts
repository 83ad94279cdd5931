import type { StandardSchemaV1, StandardTypedV1 } from '@standard-schema/spec';
import type { FromSchema, JSONSchema } from 'json-schema-to-ts';
import type { Envelope, Failure, Success } from './envelope.ts';

type MaybePromise<Value> = Value | Promise<Value>;

type Preset = 'recommended' | 'strict';

export type SideEffect = 'read' | 'write' | 'irreversible';

/** The contract of a tool: all that an agent is told about it. */
export interface ToolDescription<Schema = object> {
  name: string;
  title?: string;
  description: string;
  /** The capability that a caller needs, such as `cart:write`. */
  scope: string;
  sideEffect: SideEffect;
  inputSchema: Schema;
  /** Describes the whole envelope. */
  outputSchema?: object;
  /** `readOnlyHint` and `consequentialHint` follow from `sideEffect`. */
  annotations?: { untrustedContentHint?: boolean; [hint: string]: boolean | undefined };
  /** The other origins that may list and call it through WebMCP. */
  exposedTo?: string[];
  /** The version of the contract. The default is a hash of `inputSchema`. */
  version?: string | number;
}

/** A description as the `recommended` rules take it. */
export type Described = Pick<ToolDescription, 'name' | 'description'> & Partial<ToolDescription>;

/** A definition, as the kit sees it at run time. */
export interface Definition extends Described {
  handler: (input: never, context: { signal: AbortSignal }) => unknown;
}

/** The result of `z.toJSONSchema()`, known here by its index signature, counts as plain JSON. */
type StandardOf<Schema> = string extends keyof Schema ? never : Extract<Schema, StandardTypedV1>;

/** The type of the input that a caller may send. */
export type InputOf<Schema> = [StandardOf<Schema>] extends [never]
  ? Schema extends JSONSchema
    ? FromSchema<Schema, { keepDefaultedPropertiesOptional: true }>
    : Record<string, unknown>
  : StandardTypedV1.InferInput<StandardOf<Schema>>;

/** The type that the handler gets. Only a Standard Schema fills in defaults, and transforms. */
export type ParsedOf<Schema> = [StandardOf<Schema>] extends [never]
  ? InputOf<Schema>
  : Schema extends StandardSchemaV1
    ? StandardTypedV1.InferOutput<Schema>
    : InputOf<Schema>;

type Literal = '' | 0 | boolean | Literal[] | { [key: string]: Literal };

/** The same as `unknown`, except that it does not swallow the other members of a union. */
type Anything = {} | null | undefined | void;

/** Any value. The literals in it keep TypeScript from widening a result's `'tea'` to `string`. */
export type AnyData = Literal | Anything;

/** Stands for an absent `inputSchema`. */
export type NoSchema = { type: 'object' };

/** Gets valid input only. Returns `ok(…)`, `fail(…)`, or the data alone. */
type Handler<Schema, Returned> = (
  input: NoInfer<ParsedOf<Schema>>,
  context: { signal: AbortSignal },
) => Returned;

interface WithStandardOutput<Schema, Given, Sent> {
  /** Describes the result's data, and is enforced. */
  outputSchema: StandardTypedV1<Given, Sent>;
  handler: Handler<Schema, MaybePromise<NoInfer<Given> | Envelope<NoInfer<Given>>>>;
}

interface WithJsonOutput<Schema, Returned> {
  /** A JSON Schema describes the whole envelope. It is published, and not enforced. */
  outputSchema?: (object & { '~standard'?: undefined }) | Record<string, unknown>;
  handler: Handler<Schema, Returned>;
}

interface WithoutOutput<Schema, Returned> {
  outputSchema?: undefined;
  handler: Handler<Schema, Returned>;
}

/**
 * `Given` and `Sent` are the result's data before and after a Standard `outputSchema`. The
 * `recommended` rules leave `scope`, `sideEffect` and `inputSchema` optional.
 */
export type ToolDefinition<
  Schema = object,
  Returned = unknown,
  Given = unknown,
  Sent = unknown,
  Rules extends Preset = 'strict',
> = Omit<Described, 'inputSchema' | 'outputSchema'> & {
  /** A JSON Schema, or a Standard Schema that can give one, such as zod's. */
  inputSchema?: Schema;
} & (Rules extends 'strict'
    ? Pick<ToolDescription, 'scope' | 'sideEffect' | 'inputSchema'>
    : unknown) &
  (
    | WithStandardOutput<Schema, Given, Sent>
    | WithJsonOutput<Schema, Returned>
    | WithoutOutput<Schema, Returned>
  );

/** The definition of a view's tool, which nobody calls from typed code. */
export type ViewTool<Schema, Given> = ToolDefinition<
  Schema,
  Anything,
  Given,
  unknown,
  'recommended'
>;

type DataOf<Returned> = Returned extends Failure
  ? never
  : Returned extends Success<infer Data>
    ? Data
    : Returned;

export interface CallOptions {
  signal?: AbortSignal;
}

export interface Tool<Input = never, Data = unknown> extends Readonly<ToolDescription> {
  /** Calls the tool as an agent would. Never rejects. */
  call: (input: Input, options?: CallOptions) => Promise<Envelope<Data>>;
  /** Takes the tool out of its registry, and off every transport. */
  remove: () => void;
}

/** Holds one tool for as long as a view is shown, and offers it through WebMCP. */
export interface ToolSlot {
  /**
   * Takes the view's latest definition, and registers it again only if its contract has changed.
   * A broken contract is reported as an uncaught error, and not thrown.
   */
  set: <const Schema extends object = NoSchema, Given extends AnyData = AnyData>(
    definition: ViewTool<Schema, Given>,
  ) => void;
  /** Removes the tool. The slot can be set again. */
  clear: () => void;
}

/** Keeps the answers to used idempotency keys. A `Map` is one. */
export interface IdempotencyStore {
  get(key: string): MaybePromise<string | null | undefined>;
  set(key: string, value: string): unknown;
}

export interface CallEvent {
  name: string;
  /** The tool's `version`. Absent, like `scope` and `sideEffect`, if no tool has the name. */
  schemaVersion?: string | number;
  scope?: string;
  sideEffect?: SideEffect;
  outcome: Envelope['status'];
  /** The code of a failure. */
  code?: string;
  dryRun: boolean;
  replayed: boolean;
  durationMs: number;
  /** What the handler, the store or `capabilities` threw. */
  error?: unknown;
}

export interface RegistryOptions {
  /** The scopes that the caller holds. Without this option, scopes are not checked. */
  capabilities?: readonly string[] | (() => MaybePromise<readonly string[] | undefined>);
  /** The default keeps the latest 1,000 keys in memory. */
  store?: IdempotencyStore;
  /** Hears of every call, once it has ended. */
  onCall?: (event: CallEvent) => unknown;
  /** The rules that a tool must pass. By default `strict`, and `recommended` for `useTool`. */
  preset?: Preset;
  /** Changes the severity of the preset's rules. Only an `error` refuses a tool. */
  rules?: Readonly<Record<string, 'off' | 'info' | 'warning' | 'error'>>;
}

export interface ExposeOptions {
  /** Also offers the tools at `window.__agentTools`, where any script of the page can call them. */
  agentTools?: boolean;
  /** The `exposedTo` of the tools that have none of their own. */
  exposedTo?: string[];
}

export interface Registry<Rules extends Preset = 'strict'> {
  /** Adds a tool, or throws a `ContractError` that lists what is wrong with it. */
  defineTool: <
    const Schema extends object = NoSchema,
    Returned extends Anything = Anything,
    Given extends AnyData = AnyData,
    Sent = never,
  >(
    definition: ToolDefinition<Schema, Returned, Given, Sent, Rules>,
  ) => Tool<InputOf<Schema>, [Sent] extends [never] ? DataOf<Awaited<Returned>> : Sent>;
  /** Makes a place for the tool of a view. `useTool` is built on it. */
  createSlot: () => ToolSlot;
  /** The manifest, as plain JSON. */
  describeTools: () => ToolDescription[];
  /** Never rejects. */
  callTool: (name: string, input?: unknown, options?: CallOptions) => Promise<Envelope>;
  /** Offers the tools, later ones too, through WebMCP. Returns the way to withdraw them. */
  expose: (options?: ExposeOptions) => () => void;
  /** Calls the listener when a tool is defined or removed. Returns the way to stop. */
  subscribe: (listener: () => void) => () => void;
}
