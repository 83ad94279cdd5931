import type { Gap } from '../../tools/gaps.ts';
import { RULES } from './all-rules.ts';
import type { LintedPage } from './page.ts';
import {
  levelOf,
  type Grading,
  type PageReport,
  type ReportGap,
  type ReportOnPage,
  type Rule,
} from './rule.ts';
import type { Finding } from '../report/finding.ts';
import { withHints } from '../../secrets/shapes.ts';

export type PageFinding = Finding & Pick<PageReport, 'element' | 'harmless'>;

export interface PageAudit {
  findings: PageFinding[];
  gaps: Gap[];
}

/** Lints what no single descriptor shows: the list as a whole, the markup, and drift. */
export function lintPage(page: LintedPage, grading: Grading): PageAudit {
  const subject = { ...page, clients: grading.clients };
  return collectReports(RULES, grading, (rule, ...to) => rule.checkPage?.(subject, ...to));
}

/** Runs `check` for each rule that is on, and gives its reports their rule and severity. */
export function collectReports(
  rules: readonly Rule[],
  grading: Grading,
  check: (rule: Rule, report: ReportOnPage, reportGap: ReportGap) => void,
): PageAudit {
  const findings: PageFinding[] = [];
  const gaps: Gap[] = [];
  for (const rule of rules) {
    const level = levelOf(rule, grading);
    if (level === 'off') continue;
    const isExact = grading.exact && rule.id === 'contract-drift';
    const report = ({ tool, path, message, ...rest }: PageReport): void => {
      findings.push({
        rule: rule.id,
        severity: rest.harmless && !isExact ? 'info' : level,
        tool: tool && withHints(tool),
        path: path && withHints(path),
        message: withHints(message),
        ...rest,
      });
    };
    check(rule, report, (message) => gaps.push({ message }));
  }
  return { findings, gaps };
}
