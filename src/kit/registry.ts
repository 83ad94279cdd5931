import { jsonCopy } from '../core/base/json/value.ts';
import { PRESETS, type Preset } from '../core/runs/lint/rule.ts';
import { runCall } from './call.ts';
import { ContractError } from './contract-error.ts';
import { toContract, type Contract } from './contract.ts';
import { fail, type Envelope } from './envelope.ts';
import { expose, register, type Watcher } from './expose.ts';
import { Idempotency, type Ending } from './idempotency.ts';
import { refuse } from './refusals.ts';
import { Slot } from './slot.ts';
import type {
  CallEvent,
  CallOptions,
  Definition,
  Registry,
  RegistryOptions,
  Tool,
  ToolSlot,
} from './types.ts';

interface Entry {
  contract: Contract;
  latest: () => Definition;
  /** It belongs to a slot, which offers it through WebMCP whether or not the registry is exposed. */
  isMounted: boolean;
  life: AbortController;
}

export function createRegistry(
  options: RegistryOptions & { preset: 'recommended' },
): Registry<'recommended'>;
export function createRegistry(options?: RegistryOptions): Registry;
export function createRegistry(options: RegistryOptions = {}): Registry | Registry<'recommended'> {
  if (options.preset !== undefined && !PRESETS.includes(options.preset)) {
    const given = JSON.stringify(options.preset);
    throw new TypeError(`The preset must be "recommended" or "strict", not ${given}.`);
  }
  const idempotency = new Idempotency(options.store);
  const entries = new Map<string, Entry>();
  const listeners = new Set<(entry: Entry) => void>();

  function add(latest: () => Definition, isMounted: boolean): Entry {
    const preset: Preset = options.preset ?? (isMounted ? 'recommended' : 'strict');
    const contract = toContract(latest(), { preset, rules: options.rules });
    const { name } = contract;
    if (typeof latest().handler !== 'function') {
      throw new ContractError(name, ['It has no handler.']);
    }
    if (entries.has(name)) {
      throw new ContractError(name, [
        'The name is taken. Call remove() on the earlier tool first.',
      ]);
    }
    const entry = { contract, latest, isMounted, life: new AbortController() };
    entries.set(name, entry);
    if (isMounted) void register(jsonCopy(contract), registry.callTool, entry.life.signal);
    announce(entry);
    return entry;
  }

  function defineTool(given: Definition): Tool {
    // A copy, since the caller may reuse the object for its next tool.
    const definition = { ...given, handler: given.handler };
    let entry: Entry;
    try {
      entry = add(() => definition, false);
    } catch (error) {
      return refuse(error, definition.name);
    }
    return {
      ...jsonCopy(entry.contract),
      call: (input, callOptions) =>
        call(entry.contract.name, isGone(entry) ? undefined : entry, input, callOptions),
      remove: () => remove(entry),
    };
  }

  function createSlot(): Slot {
    return new Slot({
      has: (name) => entries.has(name),
      subscribe: listen,
      mount(latest) {
        const entry = add(latest, true);
        return () => remove(entry);
      },
    });
  }

  function remove(entry: Entry): void {
    if (isGone(entry)) return;
    entries.delete(entry.contract.name);
    entry.life.abort();
    announce(entry);
  }

  async function call(
    name: string,
    entry: Entry | undefined,
    input: unknown,
    { signal = new AbortController().signal }: CallOptions = {},
  ): Promise<Envelope> {
    const startedAt = performance.now();
    const ending = entry
      ? await runCall(
          { contract: entry.contract, definition: entry.latest(), input, signal },
          options,
          idempotency,
        )
      : { envelope: fail('unknown_tool', `There is no tool named ${JSON.stringify(name)}.`) };
    void tell(options.onCall, toEvent(name, entry?.contract, ending, startedAt));
    return ending.envelope;
  }

  function announce(entry: Entry): void {
    for (const listener of listeners) listener(entry);
  }

  function listen(listener: (entry: Entry) => void): () => void {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  function watch(watcher: Watcher): () => void {
    const report = (entry: Entry): void => {
      if (!isGone(entry) && !entry.isMounted) watcher(jsonCopy(entry.contract), entry.life.signal);
    };
    entries.forEach(report);
    return listen(report);
  }

  const registry: Registry = {
    // The schema's type is the caller's view. Here, validation stands in for it.
    defineTool: defineTool as unknown as Registry['defineTool'],
    createSlot: createSlot as () => ToolSlot,
    describeTools: () => Array.from(entries.values(), ({ contract }) => jsonCopy(contract)),
    callTool: (name, input, callOptions) => call(name, entries.get(name), input, callOptions),
    expose: (exposeOptions) => expose(registry, watch, exposeOptions),
    subscribe: (listener) => listen(() => void tell(listener, undefined)),
  };
  return registry;
}

function isGone({ life }: Entry): boolean {
  return life.signal.aborted;
}

function toEvent(
  name: string,
  contract: Contract | undefined,
  { envelope, error }: Ending,
  startedAt: number,
): CallEvent {
  return {
    name,
    schemaVersion: contract?.version,
    scope: contract?.scope,
    sideEffect: contract?.sideEffect,
    outcome: envelope.status,
    code: envelope.status === 'error' ? envelope.code : undefined,
    dryRun: envelope.meta.dryRun === true,
    replayed: envelope.meta.replayed === true,
    durationMs: performance.now() - startedAt,
    error,
  };
}

/** A hook that fails must not change what it was told about. */
async function tell<Event>(
  hook: ((event: Event) => unknown) | undefined,
  event: Event,
): Promise<void> {
  try {
    await hook?.(event);
  } catch (error) {
    console.error('A listener of a toolscope/kit registry threw.', error);
  }
}
