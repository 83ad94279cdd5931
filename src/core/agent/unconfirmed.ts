import { mayHaveActed, type CallRecord, type CallStart } from '../calls/record.ts';
import { isJsonObject, ownValue, type Json } from '../base/json/value.ts';
import { MASK } from '../secrets/masked.ts';
import { toolKey } from '../tools/tool.ts';

type Action = Pick<CallStart, 'url' | 'origin' | 'tool' | 'args'>;

/**
 * The writes that were sent and may have acted, though no result says so. A repeat of one reuses
 * its idempotency key, so that the page can tell that it is the same action.
 */
export class UnconfirmedCalls {
  readonly #byTool = new Map<string, Action[]>();

  /** The earlier call that this one repeats. One on the same page is preferred. */
  find(call: Action): Action | undefined {
    const alike = this.#of(call).filter((earlier) => hasSameArguments(earlier, call));
    return alike.findLast((earlier) => isOnSamePage(earlier, call)) ?? alike.at(-1);
  }

  /** Notes a call that was sent, and whose result its caller never got. */
  add(call: CallStart): void {
    if (call.effect === 'read' || call.dryRun || call.rehearsed) return;
    const { url, origin, tool, args } = call;
    this.#byTool.set(keyOf(call), [...this.#others(call), { url, origin, tool, args }]);
  }

  /** Only a success confirms an action: a repeat may fail because the first is still under way. */
  note(record: CallRecord): void {
    const { outcome, sent, result, unsubmitted } = record;
    // A handler may also throw after it has acted, or return what cannot be delivered.
    const broke = outcome === 'threw' || (outcome === 'error' && result === undefined);
    if (mayHaveActed(record) || (broke && sent && !unsubmitted)) this.add(record);
    else if (outcome === 'ok') this.#byTool.set(keyOf(record), this.#others(record));
  }

  #of(call: Action): Action[] {
    return this.#byTool.get(keyOf(call)) ?? [];
  }

  #others(call: Action): Action[] {
    return this.#of(call).filter(
      (earlier) => !(isOnSamePage(earlier, call) && hasSameArguments(earlier, call)),
    );
  }
}

const keyOf = ({ origin, tool }: Action): string => toolKey({ origin, name: tool });

/** The same arguments on another page, such as another product's, are another action. */
export function isOnSamePage(earlier: Action, later: Pick<Action, 'url'>): boolean {
  return matches(earlier.url, later.url);
}

function hasSameArguments(earlier: Action, later: Action): boolean {
  const intent = (args: Json): Json =>
    isJsonObject(args) ? { ...args, idempotencyKey: null, dryRun: args.dryRun ?? false } : args;
  return matches(intent(earlier.args), intent(later.args));
}

/** Deep equality, except that a secret which was masked in a saved call matches any value. */
function matches(saved: Json, given: Json | undefined): boolean {
  if (saved === MASK) return true;
  if (typeof saved === 'string' && typeof given === 'string' && saved.includes(MASK)) {
    const parts = saved.split(MASK);
    return given.startsWith(parts[0]!) && given.endsWith(parts.at(-1)!);
  }
  if (Array.isArray(saved) && Array.isArray(given)) {
    return saved.length === given.length && saved.every((item, at) => matches(item, given[at]));
  }
  if (!isJsonObject(saved) || !isJsonObject(given)) return saved === given;
  const names = Object.keys(saved);
  return (
    names.length === Object.keys(given).length &&
    names.every((name) => matches(saved[name]!, ownValue(given, name)))
  );
}
