import { clip } from '../../base/text.ts';
import type { RealWrite } from '../../calls/trace/real-writes.ts';
import { shortList } from '../../secrets/quote.ts';
import type { Gap } from '../../tools/gaps.ts';
import { placeText } from '../../tools/source-place.ts';
import type { Finding, Level, RuleText } from './finding.ts';
import type { Verdict } from './verdict.ts';

/** What a run found in one of its targets. */
export interface TargetReport {
  /** The target, as the user or the config names it. */
  spec: string;
  /** Absent if it could not be opened. */
  kind?: 'page' | 'module' | 'file';
  findings: Finding[];
  gaps: Gap[];
  /** Why the run fails, whatever the findings are. */
  failure?: string;
  /** What to add to the command line to close the gaps. */
  advice?: string[];
  /** The tools that were looked at, each of which is one test in JUnit. */
  toolNames: string[];
  /** Present if every route of an app was linted. */
  routeCount?: number;
  /** The app's contract, which stands for it where a report needs a file. */
  contractFile?: string;
}

/** The masked result of a run. Every format is one function of it. */
export interface Report {
  command: 'lint' | 'check' | 'eval' | 'ci';
  verdict: Verdict;
  /** How much was covered, as in "3 tools on 2 routes". */
  extent: string;
  targets: TargetReport[];
  rules: (RuleText & { level: Level })[];
  /** The calls that really wrote. */
  writes: RealWrite[];
  /** The parts of a `ci` run, each with its own verdict. */
  steps?: { name: string; verdict: Verdict; summary: string }[];
}

/** The line that repeats the call has all of it. */
const LONGEST_INPUT = 300;

export function findingsIn({ targets }: Report): Finding[] {
  return targets.flatMap(({ findings }) => findings);
}

export function gapsIn({ targets }: Report): Gap[] {
  return targets.flatMap(({ gaps }) => gaps);
}

export function failuresIn({ targets }: Report): string[] {
  return [...new Set(targets.flatMap(({ failure }) => failure ?? []))];
}

/** The rules that found something. */
export function rulesAtWork(report: Report): Report['rules'] {
  const ids = new Set(findingsIn(report).map(({ rule }) => rule));
  return report.rules.filter(({ id }) => ids.has(id));
}

/** A rule without its code, as a report carries it. */
export function ruleInReport(
  { id, finds, why, fix }: RuleText,
  level: Level,
): Report['rules'][number] {
  return { id, finds, why, fix, level };
}

/** What shows a finding, and how to see it again. */
export function detailsOf({ evidence = [], alsoIn, args, answer, repeat }: Finding): string[] {
  return [
    ...evidence.map((line) => `- ${line}`),
    ...(alsoIn ? [`- The same cause is in ${shortList(alsoIn)}`] : []),
    ...(args ? [`Input:  ${clip(JSON.stringify(args), LONGEST_INPUT)}`] : []),
    ...(answer === undefined ? [] : [`Answer: ${answer}`]),
    ...(repeat ? [`Repeat: ${repeat}`] : []),
  ];
}

/** A finding with all its details, for a format that has no place of its own for each. */
export function linesOf(finding: Finding): string[] {
  const { severity, rule, message, location } = finding;
  const place = location ? [`Source: ${placeText(location)}`] : [];
  return [`${severity} ${rule}: ${message}`, ...detailsOf(finding), ...place];
}

export function describeRoles({ role, roles = [role!] }: Finding): string | undefined {
  return role && `as ${roles.join(', ')}`;
}

export function describeRoutes(routes: string[], routeCount = 0): string {
  const isEverywhere = routeCount > 1 && routes.length === routeCount;
  return `on ${isEverywhere ? 'every route' : shortList(routes)}`;
}
