import { visit } from 'jsonc-parser';
import { toPointer } from '../../core/base/json/pointer.ts';
import { LIMITS } from '../../core/base/limits.ts';
import type { Finding } from '../../core/runs/report/finding.ts';
import { readTextFile } from '../read-file.ts';

/** Gives the line of a finding in a JSON file of tools, or of the nearest thing around it. */
export async function lineFinder(path: string): Promise<(finding: Finding) => number> {
  const tools: Map<string, number>[] = [];
  const byName = new Map<unknown, Map<string, number>>();
  const note = (at: (string | number)[], line: number, value?: unknown): void => {
    const [index, ...within] = at[0] === 'tools' ? at.slice(1) : at;
    if (typeof index !== 'number') return;
    const lines = (tools[index] ??= new Map());
    const pointer = toPointer(within);
    lines.set(pointer, line + 1);
    if (pointer === '/name' && !byName.has(value)) byName.set(value, lines);
  };
  const enter = (at: (string | number)[], line: number): boolean => {
    note(at, line);
    return at.length < LIMITS.descriptorDepth;
  };
  visit(await readTextFile(path), {
    onObjectBegin: (_offset, _length, line, _column, at) => enter(at(), line),
    onArrayBegin: (_offset, _length, line, _column, at) => enter(at(), line),
    onLiteralValue: (value, _offset, _length, line, _column, at) => note(at(), line, value),
  });
  return ({ tool, path: pointer = '' }) => {
    const lines = byName.get(tool);
    while (pointer && !lines?.has(pointer)) pointer = pointer.slice(0, pointer.lastIndexOf('/'));
    return lines?.get(pointer) ?? 1;
  };
}

/** The line on which each case of an evals file begins. */
export function caseLines(text: string): number[] {
  const lines: number[] = [];
  visit(text, {
    onObjectBegin(_offset, _length, line, _column, at) {
      if (at().length === 1) lines.push(line + 1);
    },
  });
  return lines;
}
