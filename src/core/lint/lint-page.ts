import { RULES } from './all-rules.ts';
import type { LintedPage } from './page.ts';
import { levelOf, type Finding, type Grading, type PageReport } from './rule.ts';
import { maskSecrets } from './text/secrets.ts';

export type PageFinding = Finding & Pick<PageReport, 'origin' | 'element'>;

/** Lints what no one descriptor shows: the list as a whole, the markup, and drift. */
export function lintPage(page: LintedPage, grading: Grading): PageFinding[] {
  const findings: PageFinding[] = [];
  for (const rule of RULES) {
    const level = levelOf(rule, grading);
    if (level === 'off') continue;
    rule.checkPage?.(page, ({ harmless, tool, path, message, origin, element }) => {
      findings.push({
        rule: rule.id,
        severity: harmless ? 'info' : level,
        tool: tool && maskSecrets(tool),
        path: path && maskSecrets(path),
        message: maskSecrets(message),
        origin,
        element,
      });
    });
  }
  return findings;
}
