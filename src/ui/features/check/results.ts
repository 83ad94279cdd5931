import type { CheckReport } from '../../../core/runs/check/report.ts';
import type { RealWrite } from '../../../core/calls/trace/real-writes.ts';
import { placeOfPage } from '../../../core/tools/detour.ts';
import { distinctGaps } from '../../../core/tools/gaps.ts';
import { listTools, type Frame } from '../../../core/tools/host.ts';
import { perPanel, type Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';
import { createStored, type StoredFormat } from '../../stored.ts';

/** One check, of a page or of one of its tools. */
export interface CheckRun {
  report: CheckReport;
  url: string;
  at: number;
  writes?: RealWrite[];
  /** The name of the one tool that was checked. */
  only?: string;
  /** The `registrationsOf` the page at the end. They mean nothing to a later panel, which has none. */
  registrations?: string;
}

export function registrationsOf(frames: readonly Frame[]): string {
  return listTools(frames)
    .map(({ id }) => id)
    .toSorted()
    .join();
}

/** A check of the page replaces all earlier ones. A check of one tool replaces only that tool's. */
export function withRun(earlier: readonly CheckRun[], run: CheckRun): CheckRun[] {
  const isKept = ({ url, only }: CheckRun): boolean =>
    run.only !== undefined && only !== run.only && placeOfPage(url) === placeOfPage(run.url);
  return [...earlier.filter(isKept), run];
}

/** What the runs say together. For each tool, the latest counts. */
export function reportOf(runs: readonly CheckRun[]): CheckReport {
  const reports = runs.map(({ report }, index) => {
    const later = new Set(runs.slice(index + 1).map(({ only }) => only));
    return {
      findings: report.findings.filter(({ subject }) => !later.has(subject.name)),
      gaps: report.gaps.filter(({ tool }) => !later.has(tool)),
      tools: report.tools.filter(({ name }) => !later.has(name)),
    };
  });
  return {
    findings: reports
      .flatMap(({ findings }) => findings)
      .toSorted((a, b) => a.subject.name.localeCompare(b.subject.name)),
    gaps: distinctGaps(reports.flatMap(({ gaps }) => gaps)),
    tools: reports.flatMap(({ tools }) => tools),
    seed: runs[0]!.report.seed,
  };
}

/** A finding's input may hold what a tool returned, so results are kept in memory and not on disk. */
const KEPT: StoredFormat<{ tabs: { id: number; runs: CheckRun[] }[] }> = {
  key: 'check results',
  version: 1,
  initial: { tabs: [] },
};
/** The browser gives 10 MB of memory, which the masker's secrets and the drafts need too. */
const MOST_TABS = 5;
const MOST_CHARACTERS = 500_000;

const keptOf = perPanel((panel) =>
  createStored(panel.services.memory, KEPT, panel.onFailureOf(KEPT.key)),
);

/** The runs that an earlier panel made in this tab. */
export async function keptRuns(panel: Panel, { id }: Tab): Promise<CheckRun[]> {
  const kept = keptOf(panel);
  await kept.loaded;
  return kept.getState().tabs.find((tab) => tab.id === id)?.runs ?? [];
}

export function keepRuns(panel: Panel, { id }: Tab, whole: readonly CheckRun[]): void {
  const runs = whole.map((run) => ({ ...run, registrations: undefined }));
  const own = JSON.stringify(runs).length > MOST_CHARACTERS ? [] : [{ id, runs }];
  keptOf(panel).setState(({ tabs }) => ({
    tabs: [...own, ...tabs.filter((tab) => tab.id !== id)].slice(0, MOST_TABS),
  }));
}
