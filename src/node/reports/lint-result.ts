import type { Json } from '../../core/base/json/value.ts';
import { audit, type Audit, type AuditFinding, type Snapshot } from '../../core/runs/lint/audit.ts';
import { readConfig } from '../../core/runs/config/config.ts';
import { InputError } from '../../core/base/errors.ts';
import type { Overview } from '../../core/runs/export/full-report.ts';
import { lintReport } from '../../core/runs/lint/lint-report.ts';
import type { Grading } from '../../core/runs/lint/rule.ts';
import type { Report, TargetReport } from '../../core/runs/report/report.ts';
import type { Masker } from '../../core/secrets/masker.ts';
import { lossOf } from '../../core/tools/gaps.ts';
import { listTools, type Frame } from '../../core/tools/host.ts';
import type { Registration } from '../../core/tools/source-place.ts';
import { readToolsFile, type ToolsFile } from '../../core/tools/tools-file.ts';
import { readJsonFile } from '../read-file.ts';
import type { TargetKind } from '../target/target.ts';
import type { LintOptions } from '../types.ts';
import { vmLinter } from '../vm-linter.ts';
import { adviceOnGaps } from './advice.ts';

export interface TargetResult
  extends Omit<TargetReport, keyof Audit>, Audit, Pick<Overview, 'app'> {
  /** The config's contract as it was before the run. */
  saved?: ToolsFile;
}

export async function auditTarget(
  spec: string,
  kind: TargetKind,
  snapshot: Snapshot,
  grading: Grading,
): Promise<TargetResult> {
  const { frames, markup } = snapshot;
  const result = await audit(snapshot, grading, vmLinter);
  const cause = [...(markup?.values() ?? [])].find(({ failure }) => failure)?.failure;
  const failure = cause && `Cannot read the markup of ${spec}. ${cause}`;
  const toolNames = listTools(frames).map(({ name }) => name);
  const gaps = [...result.gaps, ...lossOf(frames)];
  return { spec, kind, toolNames, failure, advice: adviceOnGaps(frames), ...result, gaps };
}

/** The registration that a finding is about, if it is about one. */
export function registrationOf(
  finding: AuditFinding,
  frames: readonly Frame[],
): Registration | undefined {
  const { subject, rule, tool, origin, element } = finding;
  if (subject || element || tool === undefined) return subject;
  return frames
    .filter((frame) => (origin ?? frame.origin) === frame.origin)
    .map((frame) => (rule === 'registration-refused' ? frame.refusals : frame.tools))
    .map((all: readonly Registration[]) => all.find(({ name }) => name === tool))
    .find(Boolean);
}

/** Reports end up in CI logs, and a target's URL may have a password or a token. */
export function masked(result: TargetResult, masker: Masker): TargetResult {
  const mask = (text: string): string => masker.text(text);
  const { spec, kind, failure, findings, gaps } = result;
  return {
    ...result,
    // The SARIF report reads a file again, by its path.
    spec: kind === 'file' ? spec : mask(spec),
    failure: failure && mask(failure),
    findings: findings.map((finding) => ({
      ...finding,
      tool: masker.text(finding.tool),
      path: masker.text(finding.path),
      message: masker.text(finding.message),
      routes: finding.routes?.map(mask),
    })),
    gaps: gaps.map((gap) => ({ ...gap, message: mask(gap.message) })),
  };
}

interface Auditable {
  settled(signal?: AbortSignal): Promise<void>;
  audit(grading: Grading, baseline?: ToolsFile): Promise<TargetResult>;
}

/** Lints with the library's options, whose slips are refused as those of a config file are. */
export async function lintWith(session: Auditable, options: LintOptions): Promise<Report> {
  const { preset = 'recommended', rules = {}, clients = [], against, exact, signal } = options;
  const grading = {
    ...(readConfig({ preset, rules, clients }, 'The options of lint()') as Grading),
    exact,
  };
  if (exact && against === undefined) throw new InputError('"exact" needs "against" as well.');
  const baseline = against === undefined ? undefined : await readBaseline(against);
  await session.settled(signal);
  return lintReport([await session.audit(grading, baseline)], grading, options);
}

export async function readBaseline(against: string | object): Promise<ToolsFile> {
  if (typeof against !== 'string') return readToolsFile(against as Json, '"against"');
  return readToolsFile((await readJsonFile(against)).value, against);
}
