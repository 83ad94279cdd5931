import type { Finding, Level, RuleText } from '../report/finding.ts';
import type { Safety } from './safety.ts';
import type { LintedPage } from './page.ts';
import type { LintedTool, WithValidator } from './subject.ts';

export const PRESETS = ['recommended', 'strict'] as const;
export type Preset = (typeof PRESETS)[number];

/** A preset, and the rules whose severity overrides it. */
export interface Grading {
  preset: Preset;
  rules?: Readonly<Record<string, Level>>;
  /** The ids of the clients whose limits apply. */
  clients?: string[];
  /** No change from the contract is harmless. */
  exact?: boolean;
}

export interface LintFinding extends Finding {
  /** It says that a check could not finish. */
  unfinished?: boolean;
}

/** What a rule knows of a finding about a page. */
export interface PageReport extends Pick<
  Finding,
  'tool' | 'path' | 'message' | 'routes' | 'origin'
> {
  /** It is not a fault, so it is `info` whatever the rule's severity is. */
  harmless?: boolean;
  safety?: Safety;
  /** Finds the element again, to highlight it. */
  element?: { frameId: string; key: number };
}

export type ReportAt = (path: string, message: string) => void;
export type ReportOnPage = (report: PageReport) => void;
/** Reports something that the rule could not check. */
export type ReportGap = (message: string) => void;

export interface Rule extends RuleText, Record<Preset, Level> {
  /** It runs the page's own regular expressions, which may never finish. */
  runsPatterns?: boolean;
  checkTool?(subject: LintedTool, report: ReportAt, withValidator: WithValidator): void;
  checkPage?(page: LintedPage, report: ReportOnPage, reportGap: ReportGap): void;
}

export function levelOf(rule: Rule, { preset, rules }: Grading): Level {
  return rules?.[rule.id] ?? rule[preset];
}
