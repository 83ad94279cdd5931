import type { CallToolResult } from '@modelcontextprotocol/server';
import { LIMITS } from '../../../../core/base/limits.ts';
import { isLibrary } from '../../../../core/tools/source-place.ts';
import { clip, count } from '../../../../core/base/text.ts';
import { commandMasker } from '../../../masker.ts';
import { plainLine } from '../../../output.ts';
import { textBlock } from '../call-result.ts';

/** An answer goes into a model's context, as a result in the panel does. */
export const ANSWER_CHARS = LIMITS.modelResultChars;
const LINE_CHARS = 500;
const FRAMES = 4;

export function textResult(parts: string[], isError = false): CallToolResult {
  return { content: [textBlock(commandMasker.text(parts.join('\n')))], isError };
}

/** A page's text as one short line, so that it cannot pass for a line of ours. */
export function line(text: string): string {
  return clip(plainLine(commandMasker.text(text)).trim(), LINE_CHARS);
}

export function indented(lines: string[]): string[] {
  return lines.map((each) => `  ${line(each)}`);
}

/** As many entries as fit, and then how many were left out. */
export function fitting(entries: string[], noun: string, chars = ANSWER_CHARS - 1000): string[] {
  let size = 0;
  const kept = entries.filter((entry) => (size += entry.length + 1) <= chars);
  const more = entries.length - kept.length;
  return more > 0 ? [...kept, `And ${count(more, `more ${noun}`)}.`] : kept;
}

/** The first frames of a stack that are in the app's own code, or else its first frames. */
export function ownFrames(frames: string[]): string[] {
  const own = frames.filter((frame) => !isLibrary(frame) && /:\d+:\d+/.test(frame));
  return (own.length > 0 ? own : frames).slice(0, FRAMES);
}
