import { LIMITS } from '../core/limits.ts';
import type { Effect } from '../core/tools/effect.ts';
import type { StoredFormat } from './stored.ts';

export interface Settings {
  callTimeoutMs: number;
  /** The user's own word on a tool's effect, by `toolKey`. */
  effects: Record<string, Effect>;
  /** The upper part's share of each split view, by the split's name. */
  splits: Record<string, number>;
}

export const SETTINGS: StoredFormat<Settings> = {
  key: 'settings',
  version: 1,
  initial: { callTimeoutMs: LIMITS.callTimeoutMs, effects: {}, splits: {} },
};

/** An update of the settings. `undefined` goes back to what the tool declares. */
export function withEffect(
  key: string,
  effect: Effect | undefined,
): (settings: Settings) => Partial<Settings> {
  return ({ effects: { [key]: _earlier, ...others } }) => ({
    effects: effect ? { ...others, [key]: effect } : others,
  });
}
