import { LIMITS } from '../../../core/limits.ts';
import { applyToolRules } from '../../../core/lint/apply-tool-rules.ts';
import { lintTools, type LimitedRun } from '../../../core/lint/lint-tools.ts';
import { lintPage } from '../../../core/lint/lint-page.ts';
import { toLintedPage } from '../../../core/lint/page.ts';
import type { Finding, Grading } from '../../../core/lint/rule.ts';
import type { Validate } from '../../../core/lint/subject.ts';
import { listTools } from '../../../core/tools/host.ts';
import type { ToolsFile } from '../../../core/tools/tools-file.ts';
import { withDeadline } from '../../deadline.ts';
import type { Target, TargetKind } from '../../target/target.ts';

export interface TargetResult {
  spec: string;
  kind: TargetKind;
  toolCount: number;
  findings: (Finding & { origin?: string })[];
}

let validate: Validate | undefined;

/** Loading the validator takes as long as linting a thousand tools, and few schemas need it. */
const limitedRun: LimitedRun = async (tools, grading) => {
  let missed = false;
  const miss: Validate = () => {
    missed = true;
    return [];
  };
  const findings = withDeadline(LIMITS.validationMs, () =>
    tools.map((tool) => applyToolRules(tool, grading, validate ?? miss)),
  );
  if (!missed) return findings;
  ({ validate } = await import('../../../core/schema/validate.ts'));
  return limitedRun(tools, grading);
};

export async function lintTarget(
  spec: string,
  target: Target,
  grading: Grading,
  baseline: ToolsFile | undefined,
): Promise<TargetResult> {
  const { kind } = target;
  const markup =
    kind === 'page' ? await (await import('../../markup.ts')).markupOf(target) : undefined;
  const frames = target.host.frames();
  const page = toLintedPage(frames, markup);
  const findings: TargetResult['findings'] = lintPage(
    { ...page, actions: page.actions ?? target.actions, baseline },
    grading,
  );
  const tools = listTools(frames);
  for (const [index, found] of (await lintTools(tools, grading, limitedRun)).entries()) {
    for (const finding of found) findings.push({ ...finding, origin: tools[index]!.origin });
  }
  return { spec, kind, toolCount: tools.length, findings };
}
