import { clip } from '../../core/wording.ts';
import { microtask } from '../builtins.ts';
import { intercept, isObject, isThenable, type Interceptor } from '../intercept.ts';
import { errorLine, registeredIn } from '../outcomes.ts';
import type { ContextTools } from './context-tools.ts';
import { Registration } from './registration.ts';

/** The registrations that a polyfill is making right now, which it may pass on to another API. */
let underWay: Registration[] | undefined;

type Proceed = Parameters<Interceptor>[1];

/** This takes no callback, since each stack frame of ours slows down the browser's stack trace. */
function during(registrations: Registration[], proceed: Proceed, args: unknown[]): unknown {
  underWay = registrations;
  try {
    return proceed(...args);
  } finally {
    underWay = undefined;
  }
}

/** Wraps the methods that add and remove tools, of the current API and of the older ones. */
export function watchRegistration(tools: ContextTools): void {
  const { context } = tools;
  const wrap = (method: string, interceptor: Interceptor): unknown =>
    intercept(context, method, (args, proceed, self) => {
      // A prototype's method serves other contexts too.
      const ours = self === context || Object.hasOwn(context, method);
      return ours ? interceptor(args, proceed, self) : proceed(...args);
    });

  wrap('registerTool', (args, proceed) => {
    if (!underWay) return register(tools, args, proceed);
    const name = isObject(args[0]) && args[0].name;
    const passedOn = underWay.find((registration) => registration.name === name);
    const result = proceed(...args);
    if (!passedOn || tools.source !== 'imperative') return result;
    passedOn.native = tools;
    const confirmed = Promise.resolve(result);
    const done = tools.registering(passedOn.name, confirmed);
    if (isThenable(result)) return confirmed.finally(done);
    done();
    return result;
  });
  wrap('provideContext', (args, proceed) => {
    const [options] = args;
    if (underWay || !isObject(options) || !Array.isArray(options.tools)) return proceed(...args);
    const made = options.tools.map((tool: unknown) => registrationOf(tools, tool));
    const standIns = made.map((each, index) => each?.standIn ?? (options.tools as [])[index]);
    const registrations = made.filter((each) => each !== undefined);
    const result = during(registrations, proceed, [{ ...options, tools: standIns }]);
    tools.clear();
    for (const registration of registrations) tools.put(registration);
    return result;
  });
  wrap('unregisterTool', (args, proceed) => {
    const result = proceed(...args);
    tools.drop(tools.get(String(isObject(args[0]) ? args[0].name : args[0])));
    return result;
  });
  wrap('clearContext', (args, proceed) => {
    const result = proceed(...args);
    tools.clear();
    return result;
  });
}

function registrationOf(tools: ContextTools, tool: unknown): Registration | undefined {
  if (!isObject(tool) || typeof tool.execute !== 'function') return undefined;
  const registration = new Registration(tools.catalog, tool, tools.source);
  if (tools.source === 'imperative') registration.native = tools;
  return registration;
}

function register(tools: ContextTools, args: unknown[], proceed: Proceed): unknown {
  const [tool, options] = args;
  const registration = registrationOf(tools, tool);
  const stack = registration?.stack ?? new Error();
  const name = registration?.name ?? String(isObject(tool) ? tool.name : tool);
  const signal =
    isObject(options) && options.signal instanceof AbortSignal ? options.signal : undefined;
  const earlier = tools.get(name);
  let refused = false;
  let accepted = false;

  const accept = (): void => {
    if (accepted || refused || !registration || signal?.aborted) return;
    accepted = true;
    tools.put(registration);
    tools.expectEvent();
    signal?.addEventListener('abort', () => {
      tools.drop(registration);
      tools.expectEvent();
    });
  };
  const refuse = (error: unknown): never => {
    refused = true;
    tools.drop(registration);
    if (accepted) void tools.read({ changed: true });
    if (!signal?.aborted) {
      const reason = errorLine(error);
      const duplicate = tools.get(name) !== undefined && /duplicate|already|exists/i.test(reason);
      tools.catalog.refuse({
        name: clip(name, 1000),
        reason,
        duplicate,
        ...registeredIn(stack),
      });
    }
    throw error;
  };

  let result: unknown;
  try {
    const given = registration ? [registration.standIn, ...args.slice(1)] : args;
    result = during(registration ? [registration] : [], proceed, given);
  } catch (error) {
    refuse(error);
  }
  if (!isThenable(result)) {
    accept();
    if (isObject(result)) watchHandle(result, () => tools.drop(registration));
    return result;
  }
  const done = tools.registering(name, result);
  // A new promise, so that a refusal that the page ignores still reaches its console.
  const outcome = result.then(
    (value) => (accept(), done(), value),
    (error: unknown) => (done(), refuse(error)),
  );
  // The browser confirms only after a round trip. The tool is listed sooner, and dropped if refused.
  if (!earlier && tools.source === 'imperative') microtask(accept);
  return outcome;
}

/** Some polyfills return `{unregister}`. */
function watchHandle(handle: object, onUnregister: () => void): void {
  intercept(handle, 'unregister', (args, proceed) => {
    onUnregister();
    return proceed(...args);
  });
}
