import type { Execution } from '../tools/host.ts';
import { returnedFailure } from './returned-failure.ts';
import { describeThrown } from './thrown.ts';

const KEPT = 20;
const NativeError = Error;
const isInstance = (type: unknown, value: unknown): boolean =>
  Reflect.apply(Function.prototype[Symbol.hasInstance], type, [value]) as boolean;

/**
 * Finds the error behind a failure that a wrapper returned, such as the kit or a React hook. They
 * catch what a handler throws and return only its message, so its stack would be lost. Nothing tells
 * of a caught error, but nearly every wrapper asks `error instanceof Error`, and that can be seen.
 */
export class CaughtErrors {
  #errors: unknown[] = [];
  #watchers = 0;
  #isInstalled = false;

  /** Watches while one call runs. The function that it returns stops, and adds what it found. */
  watch(): (execution?: Execution) => Execution | undefined {
    if (this.#watchers++ === 0) this.#install();
    return (execution) => {
      const errors = this.#errors;
      if (--this.#watchers === 0) this.#uninstall();
      if (execution?.kind !== 'returned' || errors.length === 0) return execution;
      const failure = execution.failure ?? returnedFailure(execution.text ?? '');
      const caught = (failure ? errors : [])
        .map(describeThrown)
        .findLast(({ message, stack }) => stack && message && failure!.message.includes(message));
      return caught ? { ...execution, caught } : execution;
    };
  }

  #install(): void {
    if (Object.hasOwn(NativeError, Symbol.hasInstance)) return;
    const note = (value: unknown): void => {
      if (!isInstance(NativeError, value) || this.#errors.includes(value)) return;
      if (this.#errors.push(value) > KEPT) this.#errors.shift();
    };
    this.#isInstalled = Reflect.defineProperty(NativeError, Symbol.hasInstance, {
      configurable: true,
      value(this: unknown, value: unknown): boolean {
        note(value);
        return isInstance(this, value);
      },
    });
  }

  #uninstall(): void {
    if (this.#isInstalled) Reflect.deleteProperty(NativeError, Symbol.hasInstance);
    this.#isInstalled = false;
    this.#errors = [];
  }
}
