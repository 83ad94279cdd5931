import { LIMITS } from '../core/base/limits.ts';
import { applyToolRules } from '../core/runs/lint/apply-tool-rules.ts';
import type { Linter } from '../core/runs/lint/audit.ts';
import { lintPage } from '../core/runs/lint/lint-page.ts';
import { lintTools, type LintBatch } from '../core/runs/lint/lint-tools.ts';
import type { Validate } from '../core/runs/lint/subject.ts';
import type { TimeLimited } from '../core/base/time-limit.ts';
import { withDeadline } from './deadline.ts';

/** Loading the validator is slow and few schemas need it, so the checks that do are run last. */
const lintBatch: TimeLimited<LintBatch> = async (tools, grading) => {
  const waiting: ((validate: Validate) => void)[] = [];
  const results = withDeadline(LIMITS.validationMs, () =>
    tools.map((tool) => applyToolRules(tool, grading, (check) => waiting.push(check))),
  );
  if (waiting.length > 0) {
    const { validate } = await import('../core/tools/schema/validate.ts');
    withDeadline(LIMITS.validationMs, () => waiting.forEach((check) => check(validate)));
  }
  return results.map((byRule) => byRule.flat());
};

/** Lints on this thread. A `vm` timeout ends a pattern that never finishes. */
export const vmLinter: Linter = {
  tools: (tools, grading) => lintTools(tools, grading, lintBatch),
  page: async (page, grading) => lintPage(page, grading),
};
