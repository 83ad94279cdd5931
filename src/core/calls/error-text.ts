import type { ThrownError } from '../tools/host.ts';
import type { Dialog } from '../tools/trace.ts';

export function headingOf({ name, message }: ThrownError): string {
  return [name, message].filter(Boolean).join(': ');
}

/** The stack's frames, without the heading that it starts with. */
export function framesOf(error: ThrownError): string[] {
  const { stack = '' } = error;
  // A caught error lends its stack to the failure that it caused, and it is shown with the cause.
  if (stack === error.cause?.stack) return [];
  const heading = headingOf(error);
  if (!stack.startsWith(heading)) return stack.split('\n').filter((line) => /^\s+at /.test(line));
  return stack.slice(heading.length).split('\n').filter(Boolean);
}

/** The errors inside an error, each with the words that introduce it. */
export function innerErrorsOf({ errors = [], cause }: ThrownError): [string, ThrownError][] {
  const inner = errors.map((error, index): [string, ThrownError] => [`Error ${index + 1}`, error]);
  return cause ? [...inner, ['Caused by', cause]] : inner;
}

export function fieldLinesOf({ fields = {} }: ThrownError): string[] {
  return Object.entries(fields).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
}

/** A whole error as text: its fields, its stack if wanted, and the errors inside it. */
export function errorText(error: ThrownError, { stacks = true } = {}): string {
  const inner = innerErrorsOf(error).map(
    ([label, each]) => `${label}: ${errorText(each, { stacks })}`,
  );
  const indent = (text: string): string => text.replace(/^/gm, '  ');
  return [
    headingOf(error),
    ...fieldLinesOf(error).map(indent),
    ...(stacks ? framesOf(error) : []),
    ...inner.map(indent),
  ].join('\n');
}

/** What the page asked during a call, and what it was told. */
export function dialogText({ type, message, answer }: Dialog): string {
  const words = JSON.stringify(message);
  if (type === 'alert') return `The page showed an alert: ${words}.`;
  const given = typeof answer === 'string' ? JSON.stringify(answer) : answer ? 'OK' : 'Cancel';
  return `The page asked ${words}, and the answer was ${given}.`;
}
