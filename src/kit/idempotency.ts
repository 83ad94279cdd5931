import { stringify } from 'safe-stable-stringify';
import { messageOf } from '../core/base/errors.ts';
import { jsonCopy, type JsonObject } from '../core/base/json/value.ts';
import { fail, withMeta, type Envelope } from './envelope.ts';
import type { IdempotencyStore } from './types.ts';

const KEYS_IN_MEMORY = 1000;

/** How a call ended. */
export interface Ending {
  envelope: Envelope;
  /** The handler did its work, so the call must not run again. */
  acted?: boolean;
  error?: unknown;
}

/** What a store holds for a key, as JSON text. */
interface StoredAnswer {
  version: 1;
  /** The arguments, with their keys sorted. */
  input: string;
  envelope: Envelope;
}

/** Runs each intended action once, however often it is asked for. */
export class Idempotency {
  /** The default store, and the refuge for answers that the app's store did not take. */
  readonly #memory = memoryStore();
  readonly #store: IdempotencyStore;
  readonly #running = new Map<string, { input: string; ending: Promise<Ending> }>();

  constructor(store?: IdempotencyStore) {
    this.#store = store ?? this.#memory;
  }

  async once(tool: string, args: JsonObject, run: () => Promise<Ending>): Promise<Ending> {
    const { idempotencyKey, ...rest } = args;
    // `dryRun: false` asks for the same as no `dryRun`.
    if (rest.dryRun === false) delete rest.dryRun;
    const key = JSON.stringify([tool, idempotencyKey]);
    const input = stringify(rest);

    const running = this.#running.get(key);
    if (running)
      return running.input === input ? replay((await running.ending).envelope) : conflict();

    const ending = this.#recallOrRun(key, input, run).finally(() => this.#running.delete(key));
    this.#running.set(key, { input, ending });
    const ended = await ending;
    return { ...ended, envelope: jsonCopy(ended.envelope) };
  }

  async #recallOrRun(key: string, input: string, run: () => Promise<Ending>): Promise<Ending> {
    try {
      const stored = await this.#recall(key);
      if (stored) return stored.input === input ? replay(stored.envelope) : conflict();
    } catch (error) {
      const message = `The tool was not run, since the idempotency store failed: ${messageOf(error)}`;
      return { envelope: fail('store_failed', message), error };
    }
    const ending = await run();
    return ending.acted ? this.#remember(key, input, ending) : ending;
  }

  async #recall(key: string): Promise<StoredAnswer | undefined> {
    const text = (await this.#memory.get(key)) ?? (await this.#store.get(key));
    if (text == null) return undefined;
    const stored = JSON.parse(text) as StoredAnswer | null;
    if (stored?.version !== 1) throw new Error('it holds an answer in an unknown format.');
    return stored;
  }

  async #remember(key: string, input: string, ending: Ending): Promise<Ending> {
    const text = JSON.stringify({
      version: 1,
      input,
      envelope: ending.envelope,
    } satisfies StoredAnswer);
    try {
      await this.#store.set(key, text);
      return ending;
    } catch (error) {
      // The action has happened: to report a failure would invite the caller to repeat it.
      this.#memory.set(key, text);
      return { ...ending, error };
    }
  }
}

function replay(envelope: Envelope): Ending {
  return { envelope: withMeta(jsonCopy(envelope), { replayed: true }) };
}

function conflict(): Ending {
  const message =
    'This idempotencyKey was used with other arguments. A new action needs a new key.';
  return { envelope: fail('idempotency_conflict', message) };
}

function memoryStore(): IdempotencyStore {
  const answers = new Map<string, string>();
  return {
    get: (key) => answers.get(key),
    set(key, value) {
      answers.set(key, value);
      if (answers.size > KEYS_IN_MEMORY) answers.delete(answers.keys().next().value!);
    },
  };
}
