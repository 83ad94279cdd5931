import { existsSync } from 'node:fs';
import { namesOf } from '../../../core/runs/contract/contract.ts';
import { InputError } from '../../../core/base/errors.ts';
import {
  auditApp,
  withoutSignedOut,
  type RouteReading,
} from '../../../core/runs/lint/audit-app.ts';
import type { Grading } from '../../../core/runs/lint/rule.ts';
import { contractDrift } from '../../../core/runs/lint/rules/contract-drift.ts';
import type { ToolsFile } from '../../../core/tools/tools-file.ts';
import { count } from '../../../core/base/text.ts';
import { adviceOnGaps } from '../../reports/advice.ts';
import { masked, type TargetResult } from '../../reports/lint-result.ts';
import { vmLinter } from '../../vm-linter.ts';
import { maskedContract, updateContract } from '../contract-file.ts';
import type { ProjectLintOptions } from '../../project-types.ts';
import { configuredApp, describeUnread, withApp } from '../app.ts';
import type { Project } from '../project.ts';
import { readLocated } from './read-located.ts';

/** Lints every route of the config, and compares with its contract, or with `against` in its place. */
export async function lintApp(
  project: Project,
  options: ProjectLintOptions,
  grading: Grading,
  against: ToolsFile | undefined,
): Promise<TargetResult> {
  const target = await configuredApp(project);
  const { path, contract: file } = project.config;
  const saved = against ?? target.contract;
  if (options.update && !file) {
    throw new InputError(
      `--update needs a "contract" in ${path}, such as "toolscope.contract.json".`,
    );
  }
  if (file && !saved && !options.update) {
    throw new InputError(`There is no contract at ${file}. "toolscope lint --update" writes it.`);
  }
  // The gaps of the old contract go away with it.
  const baseline = saved && options.update ? { ...saved, gaps: undefined } : saved;

  return withApp(project, { url: target.url, signal: options.signal }, async (app) => {
    const readings = withoutSignedOut(await readLocated(app, target.routes), baseline);
    const { findings, gaps } = await auditApp(readings, grading, vmLinter, baseline);
    const failure = options.update ? update(project, file!, readings) : describeUnread(readings);
    const isAccepted = options.update && failure === undefined;
    const result: TargetResult = {
      spec: target.url,
      kind: 'page',
      toolNames: namesOf(readings.flatMap(({ part }) => part?.tools ?? [])),
      routeCount: readings.length,
      contractFile: file && existsSync(file) ? file : undefined,
      findings: findings.map((finding) =>
        isAccepted && finding.rule === contractDrift.id
          ? { ...finding, severity: 'info' }
          : finding,
      ),
      gaps: [...gaps, ...app.losses],
      failure,
      advice: adviceOnGaps(readings.flatMap(({ snapshot }) => snapshot?.frames ?? [])),
    };
    return masked(result, project.masker);
  });
}

/** Gives the reason if the contract must stay as it is. */
function update(
  { masker, options }: Project,
  file: string,
  readings: RouteReading[],
): string | undefined {
  const partial = readings.filter(({ gaps }) => gaps.length > 0).length;
  const parts = readings.flatMap(({ part }) => part ?? []);
  const refusal = `${file} was not written, because`;
  if (partial > 0)
    return `${refusal} ${partial} of ${count(readings.length, 'route')} could not be read in full.`;
  if (parts.every(({ tools }) => tools.length === 0)) return `${refusal} the app has no tools.`;
  const isNew = updateContract(masker, file, maskedContract(masker, parts));
  options.onNotice?.(isNew ? `Wrote ${file}.` : `${file} is up to date.`);
  return undefined;
}
