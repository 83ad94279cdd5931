import { LIMITS } from '../core/base/limits.ts';
import type { Effect } from '../core/tools/effect.ts';
import type { SettingsFormat } from './stored.ts';

export interface Settings {
  callTimeoutMs: number;
  /** The effects that the user has set for tools, by `toolKey`. */
  effects: Record<string, Effect>;
  /** The fields that the user has declared not secret, by `toolKey`. See `fieldOf`. */
  notSecret: Record<string, string[]>;
  /** The upper part's share of each split view, by the split's name. */
  splits: Record<string, number>;
}

export const SETTINGS: SettingsFormat<Settings> = {
  key: 'settings',
  version: 2,
  isSettings: true,
  initial: { callTimeoutMs: LIMITS.callTimeoutMs, effects: {}, notSecret: {}, splits: {} },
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

/** An update of the settings, which declares a tool's field not secret, or takes that back. */
export function withNotSecret(
  key: string,
  field: string,
  isNotSecret: boolean,
): (settings: Settings) => Partial<Settings> {
  return ({ notSecret: { [key]: earlier = [], ...others } }) => {
    const fields = [...earlier.filter((each) => each !== field), ...(isNotSecret ? [field] : [])];
    return { notSecret: fields.length > 0 ? { ...others, [key]: fields } : others };
  };
}
