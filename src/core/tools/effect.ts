import type { ToolDescriptor } from './tool.ts';

/** From the safest to the most dangerous. */
export const EFFECTS = ['read', 'write', 'irreversible'] as const;
export type Effect = (typeof EFFECTS)[number];

export function isEffect(value: unknown): value is Effect {
  return EFFECTS.includes(value as Effect);
}

/** The most dangerous effect that the tool claims. `undefined`: it claims none. */
export function declaredEffect({ sideEffect, annotations }: ToolDescriptor): Effect | undefined {
  if (annotations?.consequentialHint === true) return 'irreversible';
  if (isEffect(sideEffect)) return sideEffect;
  // A misspelt `sideEffect` may have meant a write, so it outweighs the hint.
  return annotations?.readOnlyHint === true && sideEffect === undefined ? 'read' : undefined;
}

export function effectOf(tool: ToolDescriptor): Effect {
  return declaredEffect(tool) ?? 'write';
}
