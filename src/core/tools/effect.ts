import type { Tool, ToolDescriptor } from './tool.ts';

/** From the safest to the most dangerous. */
export const EFFECTS = ['read', 'write', 'irreversible'] as const;
export type Effect = (typeof EFFECTS)[number];

/**
 * An effect as it is shown. `undeclared`: the tool declares none. `unknown`: it may declare any,
 * but we cannot read that until its page reloads.
 */
export type EffectLabel = Effect | 'undeclared' | 'unknown';

type ReadTool = ToolDescriptor & Partial<Pick<Tool, 'partial' | 'source'>>;

export function isEffect(value: unknown): value is Effect {
  return EFFECTS.includes(value as Effect);
}

/** The most dangerous effect that the tool declares, or `undefined` if it is undeclared or unknown. */
export function declaredEffect({
  sideEffect,
  annotations,
  partial,
  source,
}: ReadTool): Effect | undefined {
  if (annotations?.consequentialHint === true || annotations?.destructiveHint === true) {
    return 'irreversible';
  }
  // The fields that were not read may declare something more dangerous than those that were.
  if (partial) return undefined;
  if (isEffect(sideEffect)) return sideEffect;
  // A misspelt `sideEffect` may have meant a write, so it outweighs the hint.
  if (sideEffect !== undefined) return undefined;
  if (annotations?.readOnlyHint === true) return 'read';
  // A form cannot declare anything, so its `false` is the browser's default.
  return annotations?.readOnlyHint === false && source !== 'declarative' ? 'write' : undefined;
}

/** A tool whose effect is undeclared or unknown counts as a write. */
export function effectOf(tool: ReadTool): Effect {
  return declaredEffect(tool) ?? 'write';
}

/** What to call a tool's effect. The user's own setting for the tool outranks its declaration. */
export function effectLabel(tool: ReadTool, override?: Effect): EffectLabel {
  return override ?? declaredEffect(tool) ?? (tool.partial ? 'unknown' : 'undeclared');
}

/** Such a call is confirmed each time, and no standing approval covers it. */
export function mayBeIrreversible(label: EffectLabel): boolean {
  return label === 'irreversible' || label === 'unknown';
}
