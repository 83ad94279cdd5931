import type { FromSchema, JSONSchema } from 'json-schema-to-ts';
import type { Envelope, Failure, Success } from './envelope.ts';

type MaybePromise<Value> = Value | Promise<Value>;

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
  /** Describes the whole envelope. It is published, and not enforced. */
  outputSchema?: object;
  /** `readOnlyHint` and `consequentialHint` follow from `sideEffect`. */
  annotations?: { untrustedContentHint?: boolean; [hint: string]: boolean | undefined };
  /** The version of the contract. The default is a hash of `inputSchema`. */
  version?: string | number;
}

/** The type of the values that a schema allows. The kit fills in no defaults. */
export type InputOf<Schema> = Schema extends JSONSchema
  ? FromSchema<Schema, { keepDefaultedPropertiesOptional: true }>
  : Record<string, unknown>;

export interface ToolDefinition<Schema, Returned> extends ToolDescription<Schema> {
  /** Gets valid input only. Returns `ok(…)`, `fail(…)`, or the data alone. */
  handler: (input: NoInfer<InputOf<Schema>>, context: { signal: AbortSignal }) => Returned;
}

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
  /** Changes the severity of the linter's strict rules. Only an `error` refuses a tool. */
  rules?: Readonly<Record<string, 'off' | 'info' | 'warning' | 'error'>>;
}

export interface ExposeOptions {
  /** Also offers the tools at `window.__agentTools`, where any script of the page can call them. */
  agentTools?: boolean;
}

export interface Registry {
  /** Adds a tool, or throws a `ContractError` that lists what is wrong with it. */
  defineTool: <const Schema extends object, Returned>(
    definition: ToolDefinition<Schema, Returned>,
  ) => Tool<InputOf<Schema>, DataOf<Awaited<Returned>>>;
  /** The manifest, as plain JSON. */
  describeTools: () => ToolDescription[];
  /** Never rejects. */
  callTool: (name: string, input?: unknown, options?: CallOptions) => Promise<Envelope>;
  /** Offers the tools, later ones too, through WebMCP. Returns the way to withdraw them. */
  expose: (options?: ExposeOptions) => () => void;
  /** Calls the listener when a tool is defined or removed. Returns the way to stop. */
  subscribe: (listener: () => void) => () => void;
}
