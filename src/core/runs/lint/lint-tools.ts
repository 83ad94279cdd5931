import { LIMITS } from '../../base/limits.ts';
import type { TimeLimited } from '../../base/time-limit.ts';
import { duration } from '../../base/text.ts';
import { levelOf, type Grading, type Rule, type LintFinding } from './rule.ts';
import type { LintedDescriptor } from './subject.ts';
import { withHints } from '../../secrets/shapes.ts';
import { TOOL_RULES } from './tool-rules.ts';

/** Runs `lintTool` on each of the tools. */
export type LintBatch = (tools: LintedDescriptor[], grading: Grading) => LintFinding[][];

/** Batches are large, because setting a time limit costs more than linting a tool. */
const BATCH_SIZE = 500;

/** Each timeout costs the whole time limit, so no more patterns are run after this many. */
const MOST_STALLS = 3;

const PATTERN_RULES = TOOL_RULES.filter((rule) => rule.runsPatterns).reverse();
const PATTERNS_OFF = Object.fromEntries(PATTERN_RULES.map(({ id }) => [id, 'off' as const]));
const LIMIT = `the limit of ${duration(LIMITS.validationMs)}`;

/** The findings of each tool. A tool whose check never finishes does not affect the others. */
export async function lintTools(
  tools: readonly LintedDescriptor[],
  grading: Grading,
  lintBatch: TimeLimited<LintBatch>,
): Promise<LintFinding[][]> {
  const attempt = (some: LintedDescriptor[], rules = {}): Promise<LintFinding[][] | undefined> =>
    lintBatch(some, { ...grading, rules: { ...grading.rules, ...rules } }).catch(() => undefined);
  let stalls = 0;

  async function lintAlone(tool: LintedDescriptor): Promise<LintFinding[]> {
    const skipped = stalls >= MOST_STALLS && JSON.stringify(tool).includes('"pattern');
    const whole = skipped ? undefined : await attempt([tool]);
    if (whole) return whole.flat();
    stalls++;
    const rest = await attempt([tool], PATTERNS_OFF);
    if (!rest)
      return unchecked(
        tool,
        TOOL_RULES,
        grading,
        `The tool was not checked: that took longer than ${LIMIT}.`,
      );
    const cause = skipped
      ? `${MOST_STALLS} other tools had already exceeded ${LIMIT}`
      : `that took longer than ${LIMIT}. A pattern may never finish`;
    return rest
      .flat()
      .concat(unchecked(tool, PATTERN_RULES, grading, `Its values were not checked: ${cause}.`));
  }

  const results: LintFinding[][] = [];
  for (let start = 0; start < tools.length; start += BATCH_SIZE) {
    const batch = tools.slice(start, start + BATCH_SIZE);
    const together = stalls < MOST_STALLS && (await attempt(batch));
    if (together) results.push(...together);
    else for (const tool of batch) results.push(await lintAlone(tool));
  }
  return results;
}

/** Having no findings would look like a pass, so the first enabled rule reports what was skipped. */
function unchecked(
  tool: LintedDescriptor,
  rules: readonly Rule[],
  grading: Grading,
  message: string,
): LintFinding[] {
  for (const rule of rules) {
    const severity = levelOf(rule, grading);
    if (severity === 'off') continue;
    const place = { tool: withHints(tool.name), path: '/inputSchema' };
    return [{ rule: rule.id, severity, ...place, message, unfinished: true }];
  }
  return [];
}
