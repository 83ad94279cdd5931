import { createColors } from 'picocolors';
import { commandMasker } from './masker.ts';

function colorsFor(stream: NodeJS.WriteStream): ReturnType<typeof createColors> {
  return createColors(stream.isTTY === true && stream.hasColors());
}

/** For stdout and stderr. They colour on a terminal only. */
export const colors = colorsFor(process.stdout);
export const errorColors = colorsFor(process.stderr);

/** Makes outside text safe for a terminal: only line breaks and tabs stay of its controls. */
export function plain(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, '');
}

/** As `plain`, for text that must not start a line of its own. */
export function plainLine(text: string): string {
  return plain(text.replace(/[\n\r\t\u2028\u2029]+/g, ' '));
}

/** Data goes to stdout. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Prints JSON text, with the controls that JSON leaves bare written as escapes. */
export function printJson(json: string): void {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  print(json.replace(/[\u007f-\u009f\p{Bidi_Control}]/gu, escape));
}

/** Progress and warnings go to stderr. */
export function report(text: string): void {
  writeError(`${text}\n`);
}

/** Stderr ends up in CI logs, so all of it is masked. */
export function writeError(text: string): void {
  // A colour code ends in a letter, which would make the word after it look like a longer one.
  const parts = text.split(/(\p{Cc}\[\d+m)/u);
  process.stderr.write(parts.map((part) => commandMasker.text(part)).join(''));
}

export function warn(text: string): void {
  report(`${errorColors.yellow('warning:')} ${plainLine(text)}`);
}
