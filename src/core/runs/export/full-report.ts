import type { RealWrite } from '../../calls/trace/real-writes.ts';
import { distinctGaps, type Gap } from '../../tools/gaps.ts';
import type { Manifest } from '../../tools/manifest.ts';
import type { Contract } from '../contract/contract.ts';
import type { EvalTable } from '../evals/report/table.ts';
import type { Finding, RuleText } from '../report/finding.ts';
import { failuresIn, findingsIn, gapsIn, rulesAtWork, type Report } from '../report/report.ts';
import { worstFirst } from '../report/summary.ts';
import { summaryOf } from '../report/text.ts';
import type { Candidate } from '../suggest/candidates.ts';
import type { ContractChanges } from './contract-changes.ts';

/** What a reader wants to see beside the findings. All of it is masked. */
export interface Overview {
  /** The tools that were read, and where each is. */
  app?: Manifest & Partial<Contract>;
  changes?: ContractChanges;
  /** The app's forms, and the tool that covers each. */
  candidates?: Candidate[];
  evals?: (EvalTable & { role?: string })[];
}

export type FullReport = Report & Overview;

export const REPORT_VERSION = 1;

/** `report.json`, which is also the data in `report.html`. */
export interface ReportFile extends Overview, Pick<Report, 'verdict' | 'steps'> {
  version: typeof REPORT_VERSION;
  command: string;
  /** In ISO 8601. */
  createdAt?: string;
  targets: string[];
  summary: string;
  /** Why the run fails, whatever its findings are. */
  failures: string[];
  /** The worst first. */
  findings: Finding[];
  gaps: Gap[];
  writes: RealWrite[];
  rules: Pick<RuleText, 'id' | 'why' | 'fix'>[];
}

export function toReportFile(report: FullReport): ReportFile {
  const { command, verdict, steps, targets, writes, app, changes, evals, candidates } = report;
  return {
    version: REPORT_VERSION,
    command,
    verdict,
    createdAt: new Date().toISOString(),
    targets: [...new Set(targets.map(({ spec }) => spec))],
    summary: summaryOf(report),
    steps,
    failures: failuresIn(report),
    findings: worstFirst(findingsIn(report)).map(publicPart),
    gaps: distinctGaps(gapsIn(report)),
    writes,
    rules: rulesAtWork(report).map(({ id, why, fix }) => ({ id, why, fix })),
    changes,
    app,
    evals,
    candidates,
  };
}

/** A run's own findings carry more, such as the whole tool, which is not masked. */
function publicPart(finding: Finding): Finding {
  const { rule, severity, tool, message, path, origin, location, routes, role, roles } = finding;
  const { args, answer, requests, evidence, alsoIn, way, repeat } = finding;
  const about = { rule, severity, tool, message, path, origin, location, routes, role, roles };
  return { ...about, args, answer, requests, evidence, alsoIn, way, repeat };
}
