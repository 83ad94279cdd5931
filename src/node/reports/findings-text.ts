// The parts that the text reports of lint and check share.
import { plainLine, type Colors } from './plain.ts';

const TONES = { error: 'red', warning: 'yellow', info: 'blue', gap: 'yellow' } as const;

/** Puts a line under the message of a `labelled` one. */
export const INDENT = ' '.repeat(13);

export function labelled(label: keyof typeof TONES, message: string, colors: Colors): string {
  return `    ${colors[TONES[label]](label.padEnd(7))}  ${plainLine(message)}`;
}

/** Gives each rule's advice once, however many findings the rule has. */
export function adviceSection(rules: { id: string; fix: string }[], colors: Colors): string {
  const advice = new Set(rules.map(({ id, fix }) => `  ${colors.bold(id)}: ${fix}`));
  return [colors.underline('How to fix'), ...advice].join('\n');
}
