import { createColors } from 'picocolors';
import { plain, plainLine, type Colors } from '../core/base/plain.ts';
import { commandMasker } from './masker.ts';
import { jsonEscape } from '../core/base/text.ts';

export { plain, plainLine };

function colorsFor(stream: NodeJS.WriteStream): Colors {
  return createColors(stream.isTTY === true && stream.hasColors());
}

/** For stdout and stderr. They colour on a terminal only. */
export const colors = colorsFor(process.stdout);
export const errorColors = colorsFor(process.stderr);

/** Data goes to stdout. It ends up in files and in CI logs, so all of it is masked. */
export function print(text: string): void {
  printWhole(withoutCommands(maskColored(text, (part) => commandMasker.output(part))));
}

/** Only for the workflow commands that we made ourselves. */
export function printCommands(commands: readonly string[]): void {
  for (const command of commands) printWhole(commandMasker.output(command));
}

/** GitHub Actions takes such a line of a log for a command, so a page's text must not make one. */
function withoutCommands(text: string): string {
  return process.env.GITHUB_ACTIONS
    ? text.replace(/(?<=^[ \t]*:)(?=:)|(?<=##)(?=\[)/gm, ' ')
    : text;
}

export function printJson(json: string): void {
  print(withEscapedControls(json).replaceAll('##[', '#\\u0023['));
}

export function printValue(value: object): void {
  printJson(JSON.stringify(value, undefined, 2));
}

/** Only for what is masked already, and for the result of the user's own call. */
export function printWhole(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Writes the controls that JSON leaves bare as escapes. */
export function withEscapedControls(json: string): string {
  return json.replace(/[\u007f-\u009f\p{Bidi_Control}]/gu, jsonEscape);
}

/** Progress and warnings go to stderr. */
export function report(text: string): void {
  writeError(`${text}\n`);
}

/** Stderr ends up in CI logs, so all of it is masked. */
export function writeError(text: string): void {
  process.stderr.write(withoutCommands(maskColored(text, (part) => commandMasker.text(part))));
}

/** A colour code ends in a letter, which would make the word after it look like a longer one. */
function maskColored(text: string, mask: (part: string) => string): string {
  return text
    .split(/(\p{Cc}\[\d+m)/u)
    .map(mask)
    .join('');
}

export function warn(text: string): void {
  report(`${errorColors.yellow('warning:')} ${plainLine(text)}`);
}
