import { nestsDeeperThan, type Json } from '../../base/json/value.ts';
import { LIMITS } from '../../base/limits.ts';
import { validate } from '../../tools/schema/validate.ts';
import { applyToolRules } from './apply-tool-rules.ts';
import type { Grading } from './rule.ts';
import type { Finding } from '../report/finding.ts';
import type { LintedDescriptor } from './subject.ts';

/**
 * Lints one descriptor. A page's `pattern` may never finish, so lint untrusted tools only under a
 * time limit.
 */
export function lintTool(tool: LintedDescriptor, grading: Grading): Finding[] {
  return applyToolRules(withinDepth(tool), grading, (check) => check(validate)).flat();
}

/** The rules recurse, and an object from a kit module may even contain itself. */
function withinDepth(tool: LintedDescriptor): LintedDescriptor {
  if (!nestsDeeperThan(tool as unknown as Json, LIMITS.descriptorDepth)) return tool;
  const problem = `The descriptor is nested deeper than the limit of ${LIMITS.descriptorDepth}.`;
  return { ...tool, inputSchema: null, outputSchema: null, annotations: {}, problem };
}
