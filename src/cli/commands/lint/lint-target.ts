import { LIMITS } from '../../../core/limits.ts';
import { applyToolRules } from '../../../core/lint/apply-tool-rules.ts';
import { BATCH_SIZE, lintBatch, type LimitedRun } from '../../../core/lint/lint-batch.ts';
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
  for (let start = 0; start < tools.length; start += BATCH_SIZE) {
    const batch = tools.slice(start, start + BATCH_SIZE);
    (await lintBatch(batch, grading, limitedRun)).forEach((found, index) => {
      for (const finding of found) findings.push({ ...finding, origin: batch[index]!.origin });
    });
  }
  return { spec, kind, toolCount: tools.length, findings };
}
