import { LIMITS } from '../../core/base/limits.ts';
import { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf } from '../builtins.ts';
import type { Activity } from './activity.ts';

const METHOD = 'waitForToolsUntil' satisfies keyof WebMCP.ModelContext;
const LABEL = `a promise given to ${METHOD}() had not settled`;

const getters = new WeakSet<object>();

/**
 * Counts the promises that a page gives to `waitForToolsUntil` as pending work. Where there is no such
 * method, as before Chrome 160, none is added: the page must not work only because of the probe.
 */
export function watchPromisedTools(context: object, activity: Activity): void {
  const own = getOwnPropertyDescriptor(context, METHOD);
  if (own?.get && getters.has(own.get)) return;
  if (typeof Reflect.get(context, METHOD) !== 'function') return;

  let assigned: unknown = own && Reflect.get(context, METHOD);
  let last: { method: unknown; wrapper: unknown } | undefined;
  const wrap = (method: unknown): unknown =>
    typeof method !== 'function'
      ? method
      : function waitForToolsUntil(this: unknown, promise: unknown): unknown {
          const result: unknown = apply(method, this, [promise]);
          const done = activity.work.begin({ label: LABEL, patienceMs: LIMITS.settleMs });
          const end = (): void => (activity.touch(), done());
          Promise.resolve(promise).then(end, end);
          return result;
        };
  const get = (): unknown => {
    const method: unknown = assigned ?? Reflect.get(getPrototypeOf(context) ?? {}, METHOD, context);
    if (!last || last.method !== method) last = { method, wrapper: wrap(method) };
    return last.wrapper;
  };
  getters.add(get);
  const set = (method: unknown): void => void (assigned = method);
  defineProperty(context, METHOD, { get, set, configurable: true, enumerable: own?.enumerable });
}
