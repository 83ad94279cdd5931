import type { Masker } from '../../secrets/masker.ts';

/** Descriptions that a model gets in place of one tool's own. */
export interface ToolWording {
  description?: string;
  /** By the parameter's path, such as `size`, `filter.size` or `items[].sku`. */
  parameters?: Record<string, string>;
}

/** By the page's name for the tool. */
export type Wording = Record<string, ToolWording>;

/** A tool's description, or one parameter's. */
export interface Subject {
  tool: string;
  parameter?: string;
}

export interface Override extends Subject {
  text: string;
}

/** docs/wording.md states this. */
export const LONGEST_DESCRIPTION = 10_000;

export function overridesOf(wording: Wording): Override[] {
  return Object.entries(wording).flatMap(([tool, { description, parameters = {} }]) => [
    ...(description === undefined ? [] : [{ tool, text: description }]),
    ...Object.entries(parameters).map(([parameter, text]) => ({ tool, parameter, text })),
  ]);
}

export function overridesFor(wording: Wording, name: string): Override[] {
  return Object.hasOwn(wording, name) ? overridesOf({ [name]: wording[name]! }) : [];
}

export function textOf(wording: Wording, { tool, parameter }: Subject): string | undefined {
  return overridesFor(wording, tool).find((each) => each.parameter === parameter)?.text;
}

/** Sets one override. Without `text`, it removes it. */
export function withOverride(wording: Wording, subject: Subject, text?: string): Wording {
  const all = overridesOf(wording);
  const at = all.findIndex((each) => isSameSubject(each, subject));
  const replacement = text === undefined ? [] : [{ ...subject, text }];
  return wordingOf(at < 0 ? [...all, ...replacement] : all.toSpliced(at, 1, ...replacement));
}

export function wordingOf(overrides: readonly Override[]): Wording {
  const tools = new Map<string, ToolWording>();
  for (const { tool, parameter, text } of overrides) {
    const known = tools.get(tool);
    tools.set(
      tool,
      parameter === undefined
        ? { description: text, ...known }
        : { ...known, parameters: { ...known?.parameters, [parameter]: text } },
    );
  }
  return Object.fromEntries(tools);
}

/** For a report or a stored run. The description of a parameter named `password` is no secret. */
export function maskWording(wording: Wording, masker: Masker): Wording {
  return wordingOf(overridesOf(wording).map((each) => ({ ...each, text: masker.text(each.text) })));
}

export function isSameSubject(a: Subject, b: Subject): boolean {
  return a.tool === b.tool && a.parameter === b.parameter;
}

/** "search", or "filter.size of search". */
export function subjectName({ tool, parameter }: Subject): string {
  return parameter === undefined ? tool : `${parameter} of ${tool}`;
}
