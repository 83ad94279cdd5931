import { existsSync } from 'node:fs';
import { namesOf } from '../../../core/runs/contract/contract.ts';
import { InputError } from '../../../core/base/errors.ts';
import { auditApp, type RouteReading } from '../../../core/runs/lint/audit-app.ts';
import type { Grading } from '../../../core/runs/lint/rule.ts';
import { contractDrift } from '../../../core/runs/lint/rules/contract-drift.ts';
import type { AuditFinding } from '../../../core/runs/lint/audit.ts';
import { noTools } from '../../../core/runs/lint/rules/no-tools.ts';
import { acrossRoles, type RoleOutcome } from '../../../core/runs/report/roles.ts';
import { routeKey } from '../../../core/tools/route.ts';
import { forRole, type RoutePart, type ToolsFile } from '../../../core/tools/tools-file.ts';
import { count } from '../../../core/base/text.ts';
import { adviceOnGaps } from '../../reports/advice.ts';
import { masked, type TargetResult } from '../../reports/lint-result.ts';
import { vmLinter } from '../../vm-linter.ts';
import { maskedContract } from '../../../core/runs/contract/masked-contract.ts';
import { updateContract } from '../contract-file.ts';
import type { ProjectLintOptions } from '../../project-types.ts';
import { configuredApp, describeUnread } from '../app.ts';
import type { Project } from '../project.ts';
import { partsOf, readRoles } from '../roles.ts';
import { readLocated } from './read-located.ts';

const NOT_IN_CONTRACT = {
  message:
    'The contract lacks this role, so nothing was compared. "toolscope lint --update" adds it.',
};

/** Lints every route of the config, and compares with its contract, or with `against` in its place. */
export async function lintApp(
  project: Project,
  options: ProjectLintOptions & { withOverview?: boolean },
  grading: Grading,
  against: ToolsFile | undefined,
): Promise<TargetResult> {
  const target = await configuredApp(project);
  const { path, contract: file } = project.config;
  const saved = against ?? target.saved;
  if (options.update && !file) {
    throw new InputError(
      `--update needs a "contract" in ${path}, such as "toolscope.contract.json".`,
    );
  }
  if (file && !saved && !options.update) {
    throw new InputError(`There is no contract at ${file}. "toolscope lint --update" writes it.`);
  }
  const all = await readRoles(project, (app, routes) => readLocated(app, routes, grading), {
    signal: options.signal,
    against,
  });
  const readings = all.flatMap((each) => each.readings);
  const parts = partsOf(all);
  // One role may well have no tools.
  const rules = {
    ...grading.rules,
    ...(parts.some(({ tools }) => tools.length > 0) && { [noTools.id]: 'off' as const }),
  };
  const outcomes: RoleOutcome<AuditFinding>[] = [];
  for (const { role, readings: own, losses } of all) {
    const part = saved && forRole(saved, role);
    // The gaps of the old contract go away with it.
    const baseline = part && options.update ? { ...part, gaps: undefined } : part;
    const mustNot = role === undefined ? [] : project.config.roles![role]!.mustNot;
    const { findings, gaps } = await auditApp(
      own,
      { ...grading, rules },
      vmLinter,
      baseline,
      mustNot,
    );
    const isUnsaved = saved && !part && !options.update;
    outcomes.push({
      role,
      findings,
      gaps: [...gaps, ...losses, ...(isUnsaved ? [NOT_IN_CONTRACT] : [])],
    });
  }
  const { findings, gaps } = acrossRoles(outcomes);
  // The roles that this run left out keep their part of the contract.
  const whole = Object.keys(project.config.roles ?? {}).flatMap((role) =>
    all.some((each) => each.role === role)
      ? parts.filter((part) => part.role === role)
      : ((saved && forRole(saved, role)?.routes) ?? []),
  );
  const failure = options.update
    ? update(project, file!, readings, project.role ? whole : parts)
    : describeUnread(readings);
  const isAccepted = options.update && failure === undefined;
  const result: TargetResult = {
    spec: target.url,
    kind: 'page',
    toolNames: namesOf(parts.flatMap(({ tools }) => tools)),
    routeCount: new Set(readings.map(({ route }) => routeKey(route))).size,
    contractFile: file && existsSync(file) ? file : undefined,
    findings: findings.map((finding) =>
      isAccepted && finding.rule === contractDrift.id ? { ...finding, severity: 'info' } : finding,
    ),
    gaps,
    failure,
    saved: target.saved,
    app: options.withOverview
      ? maskedContract(
          project.masker,
          project.role ? whole : parts,
          readings.flatMap((each) => each.gaps),
        )
      : undefined,
    advice: adviceOnGaps(readings.flatMap(({ snapshot }) => snapshot?.frames ?? [])),
  };
  return masked(result, project.masker);
}

/** Gives the reason if the contract must stay as it is. */
function update(
  { masker, options }: Project,
  file: string,
  readings: RouteReading[],
  parts: RoutePart[],
): string | undefined {
  const partial = readings.filter(({ gaps }) => gaps.length > 0).length;
  const refusal = `${file} was not written, because`;
  if (partial > 0)
    return `${refusal} ${partial} of ${count(readings.length, 'route')} could not be read in full.`;
  if (parts.every(({ tools }) => tools.length === 0)) return `${refusal} the app has no tools.`;
  const isNew = updateContract(masker, file, maskedContract(masker, parts));
  options.onNotice?.(isNew ? `Wrote ${file}.` : `${file} is up to date.`);
  return undefined;
}
