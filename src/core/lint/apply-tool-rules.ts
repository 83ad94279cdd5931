import { messageOf } from '../errors.ts';
import { levelOf, type Finding, type Grading } from './rule.ts';
import { subjectOf, type LintedDescriptor, type Validate } from './subject.ts';
import { maskSecrets } from './text/secrets.ts';
import { TOOL_RULES } from './tool-rules.ts';

/** More than this from one rule about one tool would only bury the other findings. */
const MOST_FINDINGS = 100;

/** As `lintTool`, for a tool that a host has held to the limits, with a validator that may load late. */
export function applyToolRules(
  tool: LintedDescriptor,
  grading: Grading,
  validate: Validate,
): Finding[] {
  const subject = subjectOf(tool, validate);
  const name = maskSecrets(tool.name);
  const findings: Finding[] = [];
  for (const rule of TOOL_RULES) {
    const severity = levelOf(rule, grading);
    if (severity === 'off') continue;
    let reported = 0;
    try {
      rule.checkTool!(subject, (path, message) => {
        if (++reported > MOST_FINDINGS) {
          throw new Error(`it stopped at the limit of ${MOST_FINDINGS} findings for one tool.`);
        }
        findings.push({ rule: rule.id, severity, tool: name, path: maskSecrets(path), message });
      });
    } catch (error) {
      findings.push({
        rule: rule.id,
        severity,
        tool: name,
        message: `This rule did not finish: ${messageOf(error)}`,
      });
    }
  }
  return findings;
}
