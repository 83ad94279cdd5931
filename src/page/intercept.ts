import {
  apply,
  bind,
  defineProperty,
  getOwnPropertyDescriptor,
  getPrototypeOf,
} from './builtins.ts';

type Method = (...args: unknown[]) => unknown;

/** `proceed` calls the original with the arguments that it is given. */
export type Interceptor = (args: unknown[], proceed: Method, self: unknown) => unknown;

/**
 * Puts an interceptor around a method, wherever on the prototype chain it lives. A proxy keeps its
 * name, length and native look. It stays for good, and the same interceptor is never added twice,
 * so wrappers cannot pile up.
 */
export function intercept(object: object, name: string, interceptor: Interceptor): void {
  interceptAccessor(object, name, 'value', interceptor);
}

/** As `intercept`, for a property's getter or setter. */
export function interceptAccessor(
  object: object,
  name: string,
  part: 'get' | 'set' | 'value',
  interceptor: Interceptor,
): void {
  let owner: object | null = object;
  while (owner && !getOwnPropertyDescriptor(owner, name)) owner = getPrototypeOf(owner);
  const original: unknown = owner && Reflect.get(getOwnPropertyDescriptor(owner, name)!, part);
  if (!owner || typeof original !== 'function' || wrappers.get(original) === interceptor) return;

  const proxy = new Proxy(original as Method, {
    apply: (method, self, args) => interceptor(args, apply(bind, method, [self]), self),
  });
  wrappers.set(proxy, interceptor);
  defineProperty(owner, name, { [part]: proxy });
}

const wrappers = new WeakMap<object, Interceptor>();

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return isObject(value) && typeof value.then === 'function';
}
