import { runChanges, type RunChanges } from '../../../../core/runs/evals/report/run-changes.ts';
import { descriptionsOf, type Described } from '../../../../core/agent/wording/descriptions.ts';
import {
  isSameSubject,
  overridesOf,
  textOf,
  type Subject,
} from '../../../../core/agent/wording/overrides.ts';
import type { EvalRun } from './history.ts';

/** A description that the model read differently in two runs, because of a wording. */
export interface WordingChange extends Subject {
  /** Absent if that run did not keep the page's description. */
  before?: string;
  after?: string;
}

/** What differs between two runs, apart from their wordings. */
export function setupChanges(before: EvalRun, after: EvalRun): RunChanges {
  const [was, is] = [before.pages ?? [before.url], after.pages ?? [after.url]];
  // A single start page that differs is named as a change of its own.
  const isComparable = (was.length === 1 && is.length === 1) || was.join() === is.join();
  const { changes, gaps } = isComparable
    ? runChanges(before, after)
    : runChanges(onOtherPages(before), onOtherPages(after));
  const unused = [before, after].flatMap(({ number, unusedWording = [] }) =>
    unusedWording.map(({ message }) => ({ message: `Run ${number}: ${message}` })),
  );
  return { changes, gaps: [...gaps, ...unused] };
}

/** A tool that only one of the runs saw is then neither new nor removed. */
function onOtherPages(run: EvalRun): EvalRun {
  return { ...run, tools: run.tools.map((tool) => ({ ...tool, isLater: true })) };
}

export function wordingChanges(before: EvalRun, after: EvalRun): WordingChange[] {
  const [later, earlier] = [overridesOf(after.wording ?? {}), overridesOf(before.wording ?? {})];
  const dropped = earlier.filter((each) => !later.some((kept) => isSameSubject(each, kept)));
  return [...later, ...dropped]
    .map(({ tool, parameter }) => ({ tool, parameter }))
    .map((subject) => ({
      ...subject,
      before: readIn(before, subject),
      after: readIn(after, subject),
    }))
    .filter((change) => change.before !== change.after);
}

function readIn(run: EvalRun, subject: Subject): string | undefined {
  const tool = toolsOf(run).find(({ name }) => name === subject.tool);
  const pages = tool && descriptionsOf(tool).find((each) => isSameSubject(each, subject));
  return textOf(run.wording ?? {}, subject) ?? pages?.text;
}

/** As the page described them. */
export function toolsOf({ tools }: EvalRun): Described[] {
  return tools.map(({ name, description, rest }) => ({
    name,
    description,
    inputSchema: rest?.inputSchema,
  }));
}
