import { MADE_UP_END } from '../../core/calls/guard/made-up-answer.ts';
import { intercept, isObject } from '../intercept.ts';
import type { Tracer } from '../trace/tracer.ts';

/** Code looks for these in any answer, and a real success lacks them too. */
const USUALLY_ABSENT = /^(?:then|toJSON|errors?|\$\$typeof|__.*)$/;

/** Notes when a call looks for something in a made-up answer that is not there, as for the new record's id. */
export function watchMadeUpContent(tracer: Tracer): void {
  // A proxy as the prototype leaves the answer a plain object that can be cloned.
  const watcher = new Proxy(Object.prototype, {
    get(target, key, receiver) {
      if (typeof key === 'string' && !(key in target) && !USUALLY_ABSENT.test(key)) {
        tracer.report((call) => call.add({ kind: 'missed' }, 'missed', 'missed'));
      }
      return Reflect.get(target, key, receiver) as unknown;
    },
  });
  intercept(JSON, 'parse', (args, proceed) => {
    const value = proceed(...args);
    if (typeof args[0] !== 'string' || !args[0].endsWith(MADE_UP_END) || !isObject(value))
      return value;
    for (const part of [value, Object.hasOwn(value, 'data') && value.data]) {
      if (isObject(part) && !Array.isArray(part)) Reflect.setPrototypeOf(part, watcher);
    }
    return value;
  });
}
