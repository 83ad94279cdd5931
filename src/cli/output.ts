import { createColors } from 'picocolors';
import { plain, plainLine, type Colors } from '../node/reports/plain.ts';
import { commandMasker } from './masker.ts';

export { plain, plainLine };

function colorsFor(stream: NodeJS.WriteStream): Colors {
  return createColors(stream.isTTY === true && stream.hasColors());
}

/** For stdout and stderr. They colour on a terminal only. */
export const colors = colorsFor(process.stdout);
export const errorColors = colorsFor(process.stderr);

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
