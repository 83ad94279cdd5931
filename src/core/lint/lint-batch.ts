import { LIMITS } from '../limits.ts';
import { duration } from '../wording.ts';
import { levelOf, type Finding, type Grading } from './rule.ts';
import type { LintedDescriptor } from './subject.ts';
import { maskSecrets } from './text/secrets.ts';
import { TOOL_RULES } from './tool-rules.ts';

/** Runs `lintTool` on each tool where that can be ended, and rejects at the time limit. */
export type LimitedRun = (tools: LintedDescriptor[], grading: Grading) => Promise<Finding[][]>;

/** Many, because setting a time limit costs more than linting a tool. */
export const BATCH_SIZE = 250;

/** Each stall costs the whole time limit. After these, the batch's patterns are no longer run. */
const MOST_STALLS = 3;

const PATTERN_RULES = TOOL_RULES.filter((rule) => rule.runsPatterns);

/** The findings of each tool. A tool that never finishes does not cost the others theirs. */
export async function lintBatch(
  tools: LintedDescriptor[],
  grading: Grading,
  run: LimitedRun,
): Promise<Finding[][]> {
  const attempt = (some: LintedDescriptor[], by: Grading): Promise<Finding[][] | undefined> =>
    run(some, by).catch(() => undefined);
  const together = await attempt(tools, grading);
  if (together) return together;

  const off = Object.fromEntries(PATTERN_RULES.map(({ id }) => [id, 'off' as const]));
  const withoutPatterns = { ...grading, rules: { ...grading.rules, ...off } };
  const results: Finding[][] = [];
  let stalls = 0;
  for (const tool of tools) {
    const skipped = stalls >= MOST_STALLS && JSON.stringify(tool).includes('"pattern');
    const [whole] = (!skipped && (await attempt([tool], grading))) || [];
    if (whole) {
      results.push(whole);
      continue;
    }
    stalls++;
    const [rest] = (await attempt([tool], withoutPatterns)) ?? [];
    results.push([...(rest ?? []), ...unfinished(tool, grading, rest !== undefined, skipped)]);
  }
  return results;
}

function unfinished(
  tool: LintedDescriptor,
  grading: Grading,
  inPart: boolean,
  skipped: boolean,
): Finding[] {
  const rule = (inPart ? PATTERN_RULES.toReversed() : TOOL_RULES).find(
    (each) => levelOf(each, grading) !== 'off',
  );
  const severity = rule ? levelOf(rule, grading) : 'off';
  if (!rule || severity === 'off') return [];
  const limit = `the limit of ${duration(LIMITS.validationMs)}`;
  const cause = skipped
    ? `${MOST_STALLS} other tools had already passed ${limit}`
    : `that took longer than ${limit}. A pattern may never finish`;
  const message = `${inPart ? 'Its values were' : 'The tool was'} not checked: ${cause}.`;
  return [{ rule: rule.id, severity, tool: maskSecrets(tool.name), path: '/inputSchema', message }];
}
