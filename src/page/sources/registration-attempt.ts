import { clip } from '../../core/base/text.ts';
import { microtask, type Stack } from '../builtins.ts';
import { intercept, isObject, isThenable } from '../intercept.ts';
import { errorLine, registeredIn } from '../outcomes.ts';
import type { Owner } from '../trace/traced-call.ts';
import type { ContextTools } from './context-tools.ts';
import { Registration } from './registration.ts';

/** There is none for a tool without a handler, which is left for the API to refuse. */
export function registrationOf(
  tools: ContextTools,
  tool: unknown,
  stack: Stack,
  options?: unknown,
): Registration | undefined {
  if (!isObject(tool) || typeof tool.execute !== 'function') return undefined;
  const registration = new Registration(
    tools.catalog,
    tool,
    tools.source,
    stack,
    isObject(options) ? options.exposedTo : undefined,
  );
  if (tools.source === 'imperative') registration.native = tools;
  return registration;
}

/** One call of `registerTool`, from its arguments until the API accepts or refuses the tool. */
export class RegistrationAttempt {
  readonly registration?: Registration;

  readonly #tools: ContextTools;
  readonly #stack: Stack;
  readonly #name: string;
  readonly #signal?: AbortSignal;
  readonly #isNameTaken: boolean;
  /** The refusal comes later, when nothing shows any more whose work this was. */
  readonly #owner: Owner;
  #state: 'open' | 'accepted' | 'refused' = 'open';

  constructor(tools: ContextTools, [tool, options]: unknown[], stack: Stack) {
    this.registration = registrationOf(tools, tool, stack, options);
    this.#tools = tools;
    this.#stack = stack;
    this.#owner = tools.catalog.tracer.current();
    this.#name = this.registration?.name ?? String(isObject(tool) ? tool.name : tool);
    if (isObject(options) && options.signal instanceof AbortSignal) this.#signal = options.signal;
    this.#isNameTaken = tools.get(this.#name) !== undefined;
  }

  /** Takes what the API returned, and gives what the page gets in its place. */
  follow(result: unknown): unknown {
    if (!isThenable(result)) {
      this.#accept();
      if (isObject(result)) watchHandle(result, () => this.#tools.drop(this.registration));
      return result;
    }
    const done = this.#tools.registering(this.#name, result);
    // A new promise, so that a refusal that the page ignores still reaches its console.
    const outcome = result.then(
      (value) => (this.#accept(), done(), value),
      (error: unknown) => (done(), this.refuse(error)),
    );
    // The browser confirms only after a round trip. The tool is listed sooner, and dropped if refused.
    if (!this.#isNameTaken && this.#tools.source === 'imperative') microtask(() => this.#accept());
    return outcome;
  }

  /** Records the API's refusal, and throws it on to the page. */
  refuse(error: unknown): never {
    const tools = this.#tools;
    tools.drop(this.registration);
    if (this.#state === 'accepted') void tools.read({ changed: true });
    this.#state = 'refused';
    if (!this.#signal?.aborted) {
      const reason = errorLine(error);
      tools.catalog.refuse(
        {
          name: clip(this.#name, 1000),
          reason,
          duplicate:
            tools.get(this.#name) !== undefined && /duplicate|already|exists/i.test(reason),
          ...registeredIn(this.#stack),
        },
        this.#owner,
      );
    }
    throw error;
  }

  #accept(): void {
    const { registration } = this;
    if (this.#state !== 'open' || !registration || this.#signal?.aborted) return;
    this.#state = 'accepted';
    const tools = this.#tools;
    tools.put(registration);
    tools.expectEvent();
    this.#signal?.addEventListener('abort', () => {
      tools.drop(registration);
      tools.expectEvent();
    });
  }
}

/** Some polyfills return `{unregister}`. */
function watchHandle(handle: object, onUnregister: () => void): void {
  intercept(handle, 'unregister', (args, proceed) => {
    onUnregister();
    return proceed(...args);
  });
}
