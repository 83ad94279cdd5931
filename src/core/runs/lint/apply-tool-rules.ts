import { messageOf } from '../../base/errors.ts';
import { levelOf, type Grading, type ReportAt, type LintFinding } from './rule.ts';
import { subjectOf, type LintedDescriptor, type WithValidator } from './subject.ts';
import { withHints } from '../../secrets/shapes.ts';
import { TOOL_RULES } from './tool-rules.ts';

/** More than this from one rule about one tool would only bury the other findings. */
const MOST_FINDINGS = 100;

/**
 * Gives each rule's findings about a tool that is within the size limits. The lists are complete
 * once `withValidator` has run the checks that it was given.
 */
export function applyToolRules(
  tool: LintedDescriptor,
  grading: Grading,
  withValidator: WithValidator,
): LintFinding[][] {
  const subject = subjectOf(tool);
  const name = withHints(tool.name);
  return TOOL_RULES.map((rule) => {
    const findings: LintFinding[] = [];
    const severity = levelOf(rule, grading);
    if (severity === 'off') return findings;
    const report: ReportAt = (path, message) => {
      if (findings.length === MOST_FINDINGS) {
        throw new Error(`it stopped at the limit of ${MOST_FINDINGS} findings for one tool.`);
      }
      findings.push({ rule: rule.id, severity, tool: name, path: withHints(path), message });
    };
    const attempt = (check: () => void): void => {
      try {
        check();
      } catch (error) {
        const message = `This rule did not finish: ${messageOf(error)}`;
        findings.push({ rule: rule.id, severity, tool: name, message, unfinished: true });
      }
    };
    const later: WithValidator = (check) =>
      withValidator((validate) => attempt(() => check(validate)));
    attempt(() => rule.checkTool!(subject, report, later));
    return findings;
  });
}
