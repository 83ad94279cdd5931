import { LIMITS } from '../../core/base/limits.ts';
import { callerStack, intercept, isObject, isThenable, type Interceptor } from '../intercept.ts';
import type { ContextTools } from './context-tools.ts';
import { RegistrationAttempt, registrationOf } from './registration-attempt.ts';
import type { Registration } from './registration.ts';

/** The registrations that a polyfill is making right now, which it may pass on to another API. */
let underWay: Registration[] | undefined;

/** Wraps the methods that add and remove tools, of the current API and of the older ones. */
export function watchRegistration(tools: ContextTools): void {
  const { context } = tools;
  // A prototype's method serves other contexts too.
  const isOurs = (self: unknown, method: string): boolean =>
    self === context || Object.hasOwn(context, method);
  const wrap = (method: string, interceptor: Interceptor): unknown =>
    intercept(context, method, (args, proceed, self) =>
      isOurs(self, method) ? interceptor(args, proceed, self) : proceed(...args),
    );

  // The browser takes a stack trace for each tool, and each frame of ours makes that slower. So
  // this calls the API by itself, without `wrap` or a helper in between.
  intercept(context, 'registerTool', (args, proceed, self) => {
    if (!isOurs(self, 'registerTool')) return proceed(...args);
    if (underWay) return passedOn(tools, underWay, args[0], proceed(...args));
    const attempt = new RegistrationAttempt(tools, args, callerStack(LIMITS.stackFrames));
    const { registration } = attempt;
    let result: unknown;
    underWay = registration ? [registration] : [];
    try {
      result = registration ? proceed(registration.standIn, ...args.slice(1)) : proceed(...args);
    } catch (error) {
      attempt.refuse(error);
    } finally {
      underWay = undefined;
    }
    return attempt.follow(result);
  });
  wrap('provideContext', (args, proceed) => {
    const [options] = args;
    if (underWay || !isObject(options) || !Array.isArray(options.tools)) return proceed(...args);
    const stack = callerStack(LIMITS.stackFrames);
    const made = options.tools.map((tool: unknown) => registrationOf(tools, tool, stack));
    const standIns = made.map((each, index) => each?.standIn ?? (options.tools as [])[index]);
    const registrations = made.filter((each) => each !== undefined);
    let result: unknown;
    underWay = registrations;
    try {
      result = proceed({ ...options, tools: standIns });
    } finally {
      underWay = undefined;
    }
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

/** A polyfill has handed a tool to this API. Takes the API's result, and gives the polyfill's. */
function passedOn(
  tools: ContextTools,
  registrations: Registration[],
  tool: unknown,
  result: unknown,
): unknown {
  const registration = registrations.find(({ name }) => isObject(tool) && name === tool.name);
  if (!registration || tools.source !== 'imperative') return result;
  registration.native = tools;
  const confirmed = Promise.resolve(result);
  const done = tools.registering(registration.name, confirmed);
  if (isThenable(result)) return confirmed.finally(done);
  done();
  return result;
}
