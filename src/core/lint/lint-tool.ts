import { messageOf } from '../errors.ts';
import { nestsDeeperThan, type Json } from '../json/value.ts';
import { LIMITS } from '../limits.ts';
import { levelOf, type Finding, type Grading } from './rule.ts';
import { subjectOf, type LintedDescriptor } from './subject.ts';
import { maskSecrets } from './text/secrets.ts';
import { TOOL_RULES } from './tool-rules.ts';

/** More than this from one rule about one tool would only bury the other findings. */
const MOST_FINDINGS = 100;

/**
 * Lints one descriptor. It has no time limit, and a page's `pattern` may never finish: run it
 * on other people's tools only where it can be ended.
 */
export function lintTool(tool: LintedDescriptor, grading: Grading): Finding[] {
  const subject = subjectOf(withinDepth(tool));
  const name = maskSecrets(tool.name);
  const findings: Finding[] = [];
  for (const rule of TOOL_RULES) {
    const severity = levelOf(rule, grading);
    if (severity === 'off') continue;
    const base = { rule: rule.id, severity, tool: name };
    let reported = 0;
    try {
      rule.checkTool!(subject, (path, message) => {
        if (++reported > MOST_FINDINGS) {
          throw new Error(`it stopped at the limit of ${MOST_FINDINGS} findings for one tool.`);
        }
        findings.push({ ...base, path: maskSecrets(path), message });
      });
    } catch (error) {
      findings.push({ ...base, message: `This rule did not finish: ${messageOf(error)}` });
    }
  }
  return findings;
}

/** The rules recurse, and an object from a kit module may even contain itself. */
function withinDepth(tool: LintedDescriptor): LintedDescriptor {
  if (!nestsDeeperThan(tool as unknown as Json, LIMITS.descriptorDepth)) return tool;
  const problem = `The descriptor is nested deeper than the limit of ${LIMITS.descriptorDepth}.`;
  return { ...tool, inputSchema: null, outputSchema: null, annotations: {}, problem };
}
