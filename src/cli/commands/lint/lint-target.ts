import { audit, type Audit } from '../../../core/lint/audit.ts';
import type { Grading } from '../../../core/lint/rule.ts';
import { maskSecrets } from '../../../core/lint/text/secrets.ts';
import { listTools } from '../../../core/tools/host.ts';
import type { ToolsFile } from '../../../core/tools/tools-file.ts';
import { adviceOnGaps } from '../../gaps.ts';
import { commandMasker } from '../../masker.ts';
import type { Target, TargetKind } from '../../../node/target/target.ts';
import { vmLinter } from '../../../node/vm-linter.ts';

export interface TargetResult extends Audit {
  /** The target, as the command line names it. */
  spec: string;
  /** What to add to the command line to close the gaps. */
  advice?: string[];
  /** Absent if it could not be opened. */
  kind?: TargetKind;
  toolCount: number;
  /** Why the command fails, whatever the findings are. */
  failure?: string;
}

export async function lintTarget(
  spec: string,
  target: Target,
  grading: Grading,
  baseline: ToolsFile | undefined,
): Promise<TargetResult> {
  const { kind, actions } = target;
  const markup =
    kind === 'page'
      ? await (await import('../../../node/browser/markup.ts')).markupOf(target)
      : undefined;
  const frames = target.host.frames();
  const result = await audit({ frames, markup, actions, baseline }, grading, vmLinter);
  const cause = [...(markup?.values() ?? [])].find(({ failure }) => failure)?.failure;
  const failure = cause && `Cannot read the markup of ${spec}. ${cause}`;
  const toolCount = listTools(frames).length;
  return { spec, kind, toolCount, failure, advice: adviceOnGaps(frames), ...result };
}

/** Reports end up in CI logs, and a target's URL may have a password or a token. */
export function masked(result: TargetResult): TargetResult {
  const mask = (text: string): string => maskSecrets(commandMasker.text(text));
  const { spec, kind, failure, findings, gaps } = result;
  return {
    ...result,
    // The SARIF report reads a file again, by its path.
    spec: kind === 'file' ? spec : mask(spec),
    failure: failure && mask(failure),
    findings: findings.map((finding) => ({
      ...finding,
      tool: commandMasker.text(finding.tool),
      path: commandMasker.text(finding.path),
      message: commandMasker.text(finding.message),
    })),
    gaps: gaps.map(({ message }) => ({ message: mask(message) })),
  };
}
