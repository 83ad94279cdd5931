import { InputError } from '../errors.ts';
import { FILE_ORIGIN, isLoopback, originOf } from '../sites.ts';
import { mayBeIrreversible, type EffectLabel } from '../tools/effect.ts';
import type { Tool } from '../tools/tool.ts';
import type { Policy } from './policy.ts';

/** What the user approved for a command that makes up its own calls: `check` or `map`. */
export interface WriteApproval {
  yes?: boolean;
  allowIrreversible?: boolean;
  /** The tools that `--tool` names. */
  named?: readonly string[];
  /** The browser is the user's own (`--cdp`), so even a local page may hold their real data. */
  usersBrowser?: boolean;
}

export function checkWriteApproval({ yes, allowIrreversible }: WriteApproval): void {
  if (allowIrreversible && !yes) throw new InputError('--allow-irreversible needs --yes as well.');
}

/**
 * Why made-up calls of a tool are not approved, as words that follow its name, or `undefined` if
 * they are. Most real tools declare no effect, deletes included, so `yes` alone covers only this
 * machine. `pageUrl` is the top frame's address.
 */
export function whyUnapproved(
  tool: Pick<Tool, 'name' | 'origin'>,
  effect: EffectLabel,
  pageUrl: string,
  { yes, allowIrreversible, named = [], usersBrowser }: WriteApproval,
): string | undefined {
  if (effect === 'read') return undefined;
  const isLocal = [tool.origin, originOf(pageUrl) ?? tool.origin].every(isOnThisMachine);
  const needsName = (usersBrowser || !isLocal) && !named.includes(tool.name);
  const missing = [
    !yes && '--yes',
    mayBeIrreversible(effect) && !allowIrreversible && '--allow-irreversible',
    needsName && `--tool ${tool.name}`,
  ].filter(Boolean);
  if (missing.length === 0) return undefined;
  const place = usersBrowser ? ' in your own browser' : ' on a site that is not on this machine';
  return `${EFFECT_WORDS[effect]}, so it needs ${missing.join(' ')}${needsName ? place : ''}`;
}

/** Judges each call as it is sent, because the page or the tool may have changed since it was listed. */
export function generatedWritesPolicy(approval: WriteApproval): Policy {
  return async ({ tool, effect, call }) => {
    const reason = whyUnapproved(tool, effect, call.url, approval);
    return reason === undefined || `Not approved: ${tool.name} ${reason}.`;
  };
}

/** The line to print before the first of these writes is called. */
export function describeWrites(names: readonly string[], mostCalls: number): string {
  const limit = mostCalls === 1 ? 'once' : `${mostCalls} times`;
  return `Calling these writes with made-up input, at most ${limit} each: ${names.join(', ')}`;
}

const EFFECT_WORDS = {
  write: 'is a write',
  irreversible: 'is irreversible',
  undeclared: 'declares no effect',
  unknown: 'has an unknown effect until its page reloads',
};

function isOnThisMachine(origin: string): boolean {
  return origin === FILE_ORIGIN || (originOf(origin) !== undefined && isLoopback(origin));
}
