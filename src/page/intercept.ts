import {
  apply,
  bind,
  captureStack,
  defineProperty,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  type Stack,
} from './builtins.ts';

type Method = (...args: unknown[]) => unknown;

/** `proceed` calls the original with the arguments that it is given. */
export type Interceptor = (args: unknown[], proceed: Method, self: unknown) => unknown;

/**
 * Puts an interceptor around a method, wherever on the prototype chain it lives. A proxy keeps its
 * name, length and native look. Gives the way to take it off. The same interceptor is never added twice,
 * so wrappers cannot pile up. While `isActive` is false, no code of ours is on the method's stack,
 * so DevTools still names the page's own line as its caller.
 */
export function intercept(
  object: object,
  name: string,
  interceptor: Interceptor,
  isActive?: () => boolean,
): () => void {
  return interceptAccessor(object, name, 'value', interceptor, isActive);
}

/** As `intercept`, for a property's getter or setter. */
export function interceptAccessor(
  object: object,
  name: string,
  part: 'get' | 'set' | 'value',
  interceptor: Interceptor,
  isActive = (): boolean => true,
): () => void {
  let owner: object | null = object;
  while (owner && !getOwnPropertyDescriptor(owner, name)) owner = getPrototypeOf(owner);
  const original: unknown = owner && Reflect.get(getOwnPropertyDescriptor(owner, name)!, part);
  if (!owner || typeof original !== 'function' || wrappers.get(original) === interceptor)
    return () => {};

  const handler = {
    interceptor,
    // Sentry leaves `fetch` alone unless its source has its name, which that of a proxy lacks.
    get: (target: Method, key: PropertyKey): unknown =>
      key === 'toString' ? () => String(target) : Reflect.get(target, key),
    get apply() {
      return isActive() ? trap : undefined;
    },
  };
  const proxy = new Proxy(original as Method, handler);
  wrappers.set(proxy, interceptor);
  defineProperty(owner, name, { [part]: proxy });
  return () => {
    // The page may have put a wrapper of its own around it.
    const isOutermost = Reflect.get(getOwnPropertyDescriptor(owner, name) ?? {}, part) === proxy;
    if (isOutermost) defineProperty(owner, name, { [part]: original });
  };
}

const wrappers = new WeakMap<object, Interceptor>();

function trap(
  this: { interceptor: Interceptor },
  method: Method,
  self: unknown,
  args: unknown[],
): unknown {
  return this.interceptor(args, apply(bind, method, [self]), self);
}

/** For an interceptor: the stack of the code that called its method, without the probe's frames. */
export function callerStack(frames: number): Stack {
  return captureStack(frames, trap);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return isObject(value) && typeof value.then === 'function';
}
