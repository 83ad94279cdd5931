import { LIMITS } from '../../../core/base/limits.ts';
import type { Grading } from '../../../core/runs/lint/rule.ts';
import type { Finding } from '../../../core/runs/report/finding.ts';
import { listTools } from '../../../core/tools/host.ts';
import type { ToolsFile } from '../../../core/tools/tools-file.ts';
import { count } from '../../../core/base/text.ts';
import { auditTarget, type TargetResult } from '../../reports/lint-result.ts';
import { readPastRefusals } from '../../target/module-target.ts';

/**
 * Lints a module that stopped at a tool that the kit refused. It is loaded once more, this time
 * past every such tool. The first load cannot do that, since a module may catch a refusal itself.
 * Gives nothing if the module's copy of the kit is too old to go on.
 */
export async function lintRefusedModule(
  spec: string,
  grading: Grading,
  baseline: ToolsFile | undefined,
  loadTimeout: number = LIMITS.loadMs,
): Promise<TargetResult | undefined> {
  const { frames, refusals, failure: stopped } = await readPastRefusals(spec, { loadTimeout });
  if (refusals.length === 0) return undefined;

  const failure = [
    `Cannot load ${spec}. The kit refused ${count(refusals.length, 'tool')}:`,
    ...refusals.map(({ findings, place = '' }) => `${findings[0]?.tool ?? '(no name)'} ${place}`),
  ].join('\n  ');
  const findings = refusals.flatMap((refusal) => refusal.findings);
  const toolNames = refusals.map((refusal) => refusal.findings[0]?.tool ?? '');
  const refused = { spec, kind: 'module', toolNames, findings, failure } as const;
  if (stopped) {
    const message = `The module then failed, so its other tools were not checked. ${stopped.message}`;
    return { ...refused, gaps: [{ message }] };
  }

  const rest = await auditTarget(spec, 'module', { frames, baseline }, grading);
  const absent = new Set(findings.map(({ tool }) => tool));
  for (const { name } of listTools(frames)) absent.delete(name);
  // That a refused tool is missing is no news.
  const isNews = ({ rule, tool }: Finding): boolean =>
    rule !== 'no-tools' && !(rule === 'contract-drift' && absent.has(tool));
  return {
    ...refused,
    toolNames: [...toolNames, ...rest.toolNames],
    findings: [...findings, ...rest.findings.filter(isNews)],
    gaps: rest.gaps,
  };
}
