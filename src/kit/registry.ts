import { jsonCopy } from '../core/json/value.ts';
import { runCall, type Handler } from './call.ts';
import { ContractError } from './contract-error.ts';
import { toContract, type Contract } from './contract.ts';
import { fail, type Envelope } from './envelope.ts';
import { expose, type Watcher } from './expose.ts';
import { Idempotency, type Ending } from './idempotency.ts';
import type {
  CallEvent,
  CallOptions,
  Registry,
  RegistryOptions,
  Tool,
  ToolDescription,
} from './types.ts';

interface Entry {
  contract: Contract;
  handler: Handler;
  life: AbortController;
}

export function createRegistry(options: RegistryOptions = {}): Registry {
  const idempotency = new Idempotency(options.store);
  const entries = new Map<string, Entry>();
  const listeners = new Set<(entry: Entry) => void>();

  function defineTool({ handler, ...description }: ToolDescription & { handler: Handler }): Tool {
    const contract = toContract(description, options.rules);
    const { name } = contract;
    if (typeof handler !== 'function') throw new ContractError(name, ['It has no handler.']);
    if (entries.has(name)) {
      throw new ContractError(name, [
        'The name is taken. Call remove() on the earlier tool first.',
      ]);
    }
    const entry = { contract, handler, life: new AbortController() };
    entries.set(name, entry);
    announce(entry);
    return {
      ...jsonCopy(contract),
      call: (input, callOptions) =>
        call(name, isGone(entry) ? undefined : entry, input, callOptions),
      remove: () => remove(entry),
    };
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
      ? await runCall({ ...entry, input, signal }, options, idempotency)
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
      if (!isGone(entry)) watcher(jsonCopy(entry.contract), entry.life.signal);
    };
    entries.forEach(report);
    return listen(report);
  }

  const registry: Registry = {
    // The schema's type is the caller's view. Here, validation stands in for it.
    defineTool: defineTool as Registry['defineTool'],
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
