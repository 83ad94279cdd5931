import type { Tool } from './tool.ts';

/** A tool, or a registration that was refused. */
export type Registration = Pick<Tool, 'name' | 'registeredAt' | 'registeredBy'>;

/** A place in an original source file, such as `src/tools.ts`. Lines and columns count from 1. */
export interface FilePlace {
  file: string;
  line: number;
  column: number;
}

export interface SourcePlace extends FilePlace {
  /** The few lines around it. */
  excerpt?: { firstLine: number; lines: string[] };
}

/** A place in a script as the browser loaded it. */
export interface ScriptPlace {
  url: string;
  line: number;
  column: number;
}

/** Reads `url:line:column`. */
export function readPlace(text: string): ScriptPlace | undefined {
  const match = /:(\d{1,9}):(\d{1,9})$/.exec(text);
  if (!match) return undefined;
  return { url: text.slice(0, match.index), line: Number(match[1]), column: Number(match[2]) };
}

/** The `url:line:column` in one line of a stack trace. A URL may have brackets, but no spaces. */
export function placeInFrame(frame: string): string | undefined {
  if (!/^\s+at /.test(frame)) return undefined;
  const last = frame.slice(frame.lastIndexOf(' ') + 1);
  const place = last.startsWith('(') && last.endsWith(')') ? last.slice(1, -1) : last;
  return readPlace(place) && place;
}

export function barePlace({ file, line, column }: FilePlace): FilePlace {
  return { file, line, column };
}

export function placeText({ file, line, column }: FilePlace): string {
  return `${file}:${line}:${column}`;
}

export function isLibrary(path: string): boolean {
  return /(?:^|[/\\])node_modules[/\\]/.test(path);
}
