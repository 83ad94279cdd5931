import type { FilePlace } from '../../tools/source-place.ts';
import type { LintedPage } from './page.ts';
import type { LintedTool, WithValidator } from './subject.ts';

/** From the worst to the mildest. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];
export type Level = Severity | 'off';

export const PRESETS = ['recommended', 'strict'] as const;
export type Preset = (typeof PRESETS)[number];

/** A preset, and the rules whose severity overrides it. */
export interface Grading {
  preset: Preset;
  rules?: Readonly<Record<string, Level>>;
}

export interface Finding {
  rule: string;
  severity: Severity;
  tool?: string;
  /** A JSON Pointer into the tool's descriptor, or the CSS selector of an element. */
  path?: string;
  message: string;
  /** Where the tool is registered in the app's own source. */
  location?: FilePlace;
  /** Where it was found, if every route of an app was linted. */
  routes?: string[];
  /** It says that a check could not finish. */
  unfinished?: boolean;
}

/** What a rule knows of a finding about a page. */
export interface PageReport extends Pick<Finding, 'tool' | 'path' | 'message' | 'routes'> {
  /** It is not a fault, so it is `info` whatever the rule's severity is. */
  harmless?: boolean;
  origin?: string;
  /** Finds the element again, to highlight it. */
  element?: { frameId: string; key: number };
}

export type ReportAt = (path: string, message: string) => void;
export type ReportOnPage = (report: PageReport) => void;
/** Reports something that the rule could not check. */
export type ReportGap = (message: string) => void;

export interface Rule extends Record<Preset, Level> {
  /** Public: config files and reports name it. */
  id: string;
  /** These three are Markdown, with code spans only. docs/rules.md is made of them. */
  finds: string;
  why: string;
  fix: string;
  /** It runs the page's own regular expressions, which may never finish. */
  runsPatterns?: boolean;
  checkTool?(subject: LintedTool, report: ReportAt, withValidator: WithValidator): void;
  checkPage?(page: LintedPage, report: ReportOnPage, reportGap: ReportGap): void;
}

export function levelOf(rule: Rule, { preset, rules }: Grading): Level {
  return rules?.[rule.id] ?? rule[preset];
}
