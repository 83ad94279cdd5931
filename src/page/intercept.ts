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
 * name, length and native look. Gives the way to undo it.
 */
export function intercept(object: object, name: string, interceptor: Interceptor): () => void {
  let owner: object | null = object;
  while (owner && !getOwnPropertyDescriptor(owner, name)) owner = getPrototypeOf(owner);
  const original: unknown = owner && getOwnPropertyDescriptor(owner, name)!.value;
  if (!owner || typeof original !== 'function') return () => {};

  const proxy = new Proxy(original as Method, {
    apply: (method, self, args) => interceptor(args, apply(bind, method, [self]), self),
  });
  defineProperty(owner, name, { value: proxy });
  return () => {
    // The page may have wrapped it in turn, and must keep its wrapper.
    if (getOwnPropertyDescriptor(owner, name)?.value !== proxy) return;
    defineProperty(owner, name, { value: original });
  };
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return isObject(value) && typeof value.then === 'function';
}
