import { dirname, join, sep } from 'node:path';
import { glob } from 'tinyglobby';
import { InputError } from '../../../core/base/errors.ts';
import { count } from '../../../core/base/text.ts';
import { requiredCalls, type EvalCase } from '../../../core/runs/evals/file/case.ts';
import { scoreOf } from '../../../core/runs/evals/report/report.ts';
import { STOPPED } from '../../../core/runs/evals/run/run-evals.ts';
import { evalReport } from '../../../core/runs/export/eval-report.ts';
import type { FullReport, Overview } from '../../../core/runs/export/full-report.ts';
import { acrossRoles } from '../../../core/runs/report/roles.ts';
import { verdictOf } from '../../../core/runs/report/verdict.ts';
import type { Gap } from '../../../core/tools/gaps.ts';
import type { EvalOptions } from '../../project-types.ts';
import { configuredUrl } from '../app.ts';
import { EvalRun } from '../evals/eval-run.ts';
import type { Project } from '../project.ts';

/** The config's evals files. Each is read now, so that a fault in one costs no run. */
export async function evalFiles(project: Project): Promise<string[]> {
  const { evals = [], path } = project.config;
  const files = new Set<string>();
  for (const pattern of evals) {
    const found = await glob(pattern.replaceAll(sep, '/'), {
      cwd: dirname(path!),
      expandDirectories: false,
    });
    if (found.length === 0)
      throw new InputError(`${path}: no file matches "${pattern}" in "evals".`);
    for (const file of found.sort()) files.add(join(dirname(path!), file).replaceAll(sep, '/'));
  }
  for (const file of files) await EvalRun.plan(project, undefined, file, { smoke: true });
  return [...files];
}

/** Makes the expected calls of each case, as each role that is offered its tools. */
export async function smokeEvals(
  project: Project,
  files: readonly string[],
  app: Overview['app'],
  { repeatFlags = [], ...options }: EvalOptions & { repeatFlags?: string[] },
): Promise<FullReport> {
  const roles = project.eachRole();
  const runs: { role?: string; report: FullReport; gaps: Gap[] }[] = [];
  for (const own of roles) {
    const { role } = own;
    // A case that no role can do is run all the same, and fails.
    const only = (evalCase: EvalCase): boolean => {
      const able = Object.entries(app?.roles ?? {}).filter(([, { tools }]) =>
        requiredCalls(evalCase.expected).every(({ functionName }) => tools.includes(functionName)),
      );
      return able.length > 0 ? able.some(([name]) => name === role) : own === roles[0];
    };
    for (const file of files) {
      const run = await EvalRun.plan(own, undefined, file, {
        ...options,
        smoke: true,
        rehearse: true,
        only,
      });
      if (run.cases.length === 0) continue;
      // The cases of a page that did not open fail with that reason.
      if (!options.signal?.aborted) await run.run().catch(() => {});
      const table = run.report(STOPPED);
      const gaps: Gap[] = [];
      const results = table.columns[0]!.results.map((result) => {
        if (scoreOf(result).cause !== 'denied') return result;
        const { message } = result.trials[0]!;
        gaps.push({ message: `The case "${result.name}" was skipped. ${message}`, intended: true });
        return {
          ...result,
          trials: [{ status: 'skipped' as const, message, rows: [], durationMs: 0 }],
        };
      });
      const columns = [{ ...table.columns[0]!, results }];
      runs.push({
        role,
        gaps,
        report: evalReport({ ...table, columns }, run.originOf(repeatFlags)),
      });
    }
  }
  const outcomes = runs.map(
    ({
      role,
      gaps,
      report: {
        targets: [target],
      },
    }) => ({
      role,
      findings: target!.findings,
      gaps: [...target!.gaps, ...gaps],
    }),
  );
  const outcome =
    project.role && outcomes.length > 0
      ? acrossRoles(outcomes)
      : {
          findings: outcomes.flatMap(({ findings }) => findings),
          gaps: outcomes.flatMap(({ gaps }) => gaps),
        };
  const evals = runs.map(({ role, report }) => ({ ...report.evals![0]!, role }));
  const total = evals.reduce((sum, { columns }) => sum + columns[0]!.results.length, 0);
  return {
    command: 'eval',
    verdict: verdictOf(outcome, { ...options, isConfigsApp: true }),
    extent: count(total, 'case'),
    targets: [
      {
        spec: project.masker.text(configuredUrl(project)),
        kind: 'page',
        toolNames: [],
        ...outcome,
      },
    ],
    rules: runs[0]?.report.rules ?? [],
    writes: runs.flatMap(({ report }) => report.writes),
    evals,
  };
}
