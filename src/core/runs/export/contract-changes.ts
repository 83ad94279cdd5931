import { diffWords } from 'diff';
import { descriptionsOf } from '../../agent/wording/descriptions.ts';
import { groupBy } from '../../base/group-by.ts';
import { count } from '../../base/text.ts';
import { withMasksOf } from '../../secrets/masked.ts';
import { effectLabel, type EffectLabel } from '../../tools/effect.ts';
import type { Gap } from '../../tools/gaps.ts';
import { contextCost } from '../../tools/tool.ts';
import { forRole, type FileTool, type ToolsFile } from '../../tools/tools-file.ts';
import { reportAppChanges } from '../lint/drift/app-changes.ts';
import { ListChanges } from '../lint/drift/list-changes.ts';
import type { PageReport } from '../lint/rule.ts';

export const CHANGE_KINDS = {
  breaking: 'Breaking',
  'less-safe': 'Less safe',
  safer: 'Safer',
  harmless: 'Harmless',
};

export interface ChangeNote {
  kind: keyof typeof CHANGE_KINDS;
  message: string;
}

/** A description, with the words that went and those that came. */
export interface Rewording {
  /** Absent for the tool's own description. */
  parameter?: string;
  parts: { text: string; change?: 'added' | 'removed' }[];
}

export interface ToolChange {
  name: string;
  kind: 'added' | 'removed' | 'changed';
  effect: EffectLabel;
  notes: ChangeNote[];
  rewordings: Rewording[];
}

/** What became of an app's tools between two contracts, for whoever reviews the change. */
export interface ContractChanges {
  /** Names the earlier one, as a file or a git ref. */
  against: string;
  tools: ToolChange[];
  /** The changes of no one tool, such as a new route. */
  others: ChangeNote[];
  /** The estimated tokens of all the tools. */
  cost: { before: number; after: number };
  gaps: Gap[];
}

/** Past so many changed words, the whole text counts as replaced. That bounds the time too. */
const MOST_EDITS = 200;

export function contractChanges(
  before: ToolsFile,
  after: ToolsFile,
  against: string,
): ContractChanges {
  const gaps = (after.gaps ?? []).map(({ message }) => ({
    message: `A tool may only seem to be removed. ${message}`,
  }));
  const reports = groupBy(
    [...driftOf(before, after, gaps), ...roleChanges(before, after)],
    ({ tool }) => tool,
  );
  const [was, is] = [versionsByName(before), versionsByName(after)];
  const tools = [...new Set([...is.keys(), ...was.keys()])].sort().flatMap((name): ToolChange[] => {
    const [olds, news] = [was.get(name), is.get(name)];
    const kind = olds ? (news ? 'changed' : 'removed') : 'added';
    const rewordings = news ? rewordingsOf(olds ?? [], news) : [];
    // The kind and the rewordings say these better.
    const isSaid = ({ message, path, harmless }: PageReport): boolean =>
      kind === 'changed'
        ? rewordings.length > 0 &&
          / (?:different description|description changed)\.$/.test(message) &&
          !path?.startsWith('/outputSchema')
        : kind === 'added' && harmless === true;
    const notes = notesOf(reports.get(name)?.filter((report) => !isSaid(report)));
    if (kind === 'changed' && notes.length + rewordings.length === 0) return [];
    return [{ name, kind, effect: effectLabel((news ?? olds)![0]!), notes, rewordings }];
  });
  const costOf = (all: Map<string, FileTool[]>): number =>
    [...all.values()].reduce((sum, [tool]) => sum + contextCost({ inputSchema: {}, ...tool! }), 0);
  return {
    against,
    tools: tools.sort((a, b) => urgencyOf(a) - urgencyOf(b)),
    others: notesOf(reports.get(undefined)),
    cost: { before: costOf(was), after: costOf(is) },
    gaps,
  };
}

function driftOf(before: ToolsFile, after: ToolsFile, gaps: Gap[]): PageReport[] {
  const reports: PageReport[] = [];
  const report = (each: PageReport): void => void reports.push(each);
  const reportGap = (message: string): void => void gaps.push({ message });
  if (before.routes && after.routes) {
    const readings = after.routes.map((part) => ({ route: part, part, gaps: [] }));
    reportAppChanges(before, readings, report, reportGap);
    return reports;
  }
  const changes = new ListChanges(before, report, reportGap);
  changes.tools(before.tools, after.tools, 'was removed.');
  if (before.actions && after.actions)
    changes.actions(before.actions, after.actions, 'was removed.');
  changes.end();
  return reports;
}

/** Who gained or lost a tool that both contracts have. */
function roleChanges(before: ToolsFile, after: ToolsFile): PageReport[] {
  const namesIn = (file?: ToolsFile): Set<string> => new Set(file?.tools.map(({ name }) => name));
  const [existed, exists] = [namesIn(before), namesIn(after)];
  return Object.keys(after.roles ?? {}).flatMap((role): PageReport[] => {
    if (!forRole(before, role))
      return before.roles ? [{ message: `The role ${role} is new.`, harmless: true }] : [];
    const [had, has] = [namesIn(forRole(before, role)), namesIn(forRole(after, role))];
    return [...new Set([...had, ...has])]
      .filter((tool) => existed.has(tool) && exists.has(tool) && had.has(tool) !== has.has(tool))
      .map((tool) =>
        has.has(tool)
          ? { tool, message: `The role ${role} is now offered it.`, safety: 'less-safe' }
          : { tool, message: `The role ${role} is no longer offered it.` },
      );
  });
}

/** A change that is safer may break a caller all the same, and then has both notes. */
function notesOf(reports: readonly PageReport[] = []): ChangeNote[] {
  const notes = reports.flatMap(({ message, harmless, safety, tool, routes }): ChangeNote[] => {
    const text = !tool && routes ? `${message} (${routes.join(', ')})` : message;
    if (safety === 'safer' && !harmless) {
      const care = 'An agent now takes more care before it calls the tool.';
      return [
        { kind: 'breaking', message: text },
        { kind: safety, message: care },
      ];
    }
    return [{ kind: safety ?? (harmless ? 'harmless' : 'breaking'), message: text }];
  });
  return [...new Map(notes.map((note) => [note.message, note])).values()];
}

function versionsByName({ tools, routes = [] }: ToolsFile): Map<string, FileTool[]> {
  return groupBy(
    new Set([...tools, ...routes.flatMap((route) => route.tools)]),
    ({ name }) => name,
  );
}

/** A name may have several descriptors, so each text that is new is compared with one that has gone. */
function rewordingsOf(olds: FileTool[], news: FileTool[]): Rewording[] {
  if (olds.length === 0) return [{ parts: [{ text: news[0]!.description, change: 'added' }] }];
  const textsOf = (tools: FileTool[]): Map<string | undefined, string[]> =>
    new Map(
      Array.from(
        groupBy(tools.flatMap(descriptionsOf), ({ parameter }) => parameter),
        ([parameter, all]) => [parameter, [...new Set(all.map(({ text }) => text))]],
      ),
    );
  const earlier = textsOf(olds);
  return [...textsOf(news.map((tool) => withMasksOf(olds[0], tool)))].flatMap(
    ([parameter, texts]) => {
      const had = earlier.get(parameter);
      if (!had) return [];
      const gone = had.filter((text) => !texts.includes(text));
      return texts
        .filter((text) => !had.includes(text))
        .map((text, index) => ({ parameter, parts: wordChanges(gone[index] ?? had[0]!, text) }));
    },
  );
}

/** Finds the words of languages that have no spaces too. */
const WORDS = new Intl.Segmenter(undefined, { granularity: 'word' });

function wordChanges(before: string, after: string): Rewording['parts'] {
  const parts = diffWords(before, after, { intlSegmenter: WORDS, maxEditLength: MOST_EDITS });
  return (
    parts?.map(({ value, added, removed }) => ({
      text: value,
      change: added ? 'added' : removed ? 'removed' : undefined,
    })) ?? [
      { text: before, change: 'removed' },
      { text: after, change: 'added' },
    ]
  );
}

function urgencyOf({ notes }: ToolChange): number {
  const kinds = Object.keys(CHANGE_KINDS);
  return Math.min(kinds.length - 1, ...notes.map(({ kind }) => kinds.indexOf(kind)));
}

/** "1 added, 2 changed (1 breaking). Context cost: ≈420 → ≈455 tokens (+35)." */
export function describeChanges({
  tools,
  others,
  cost: { before, after },
}: ContractChanges): string {
  const tally = (labels: string[], has: (tool: ToolChange, label: string) => boolean): string =>
    labels
      .map((label) => [tools.filter((tool) => has(tool, label)).length, label] as const)
      .flatMap(([amount, label]) => (amount > 0 ? `${amount} ${label.replace('-', ' ')}` : []))
      .join(', ');
  const kinds = tally(['added', 'removed', 'changed'], ({ kind }, label) => kind === label);
  const risks = tally(['breaking', 'less-safe', 'safer'], ({ notes }, label) =>
    notes.some(({ kind }) => kind === label),
  );
  const what = kinds
    ? `Tools: ${kinds}${risks && ` (${risks})`}.`
    : `No ${others.length > 0 ? 'tool changed' : 'change'}.`;
  const growth =
    after === before
      ? 'as before'
      : `from ≈${count(before, 'token')} (${after > before ? '+' : '-'}${Math.abs(after - before)})`;
  return `${what} Context cost: ≈${count(after, 'token')}, ${growth}.`;
}
