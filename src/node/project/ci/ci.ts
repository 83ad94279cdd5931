import { InputError, messageOf } from '../../../core/base/errors.ts';
import type { FullReport } from '../../../core/runs/export/full-report.ts';
import { findingsIn, gapsIn, failuresIn, type Report } from '../../../core/runs/report/report.ts';
import { summaryOf } from '../../../core/runs/report/text.ts';
import { distinctGaps } from '../../../core/tools/gaps.ts';
import { withoutDraft } from '../../../core/runs/suggest/candidates.ts';
import { configuredApp } from '../app.ts';
import { check, type ProjectCheckOptions } from '../check.ts';
import { lint } from '../lint/lint.ts';
import { asFile, changesFrom } from '../lint/overview.ts';
import type { Project } from '../project.ts';
import { signInOnce } from '../sign-in.ts';
import { suggestOnRoutes } from '../suggest/suggest.ts';
import { baseContract } from './base-contract.ts';
import { evalFiles, smokeEvals } from './smoke-evals.ts';

type Step = NonNullable<Report['steps']>[number];

export interface CiOptions extends Omit<ProjectCheckOptions, 'onStart'> {
  /** The git ref with whose contract the tools are compared. */
  base?: string;
  /** Hears of each step as it starts, and again with its result. */
  onStep?: (name: string, result?: Step) => void;
}

/** Lint, check and the config's evals, on one server and one login. A step that breaks off fails the run. */
export async function ci(project: Project, options: CiOptions): Promise<FullReport> {
  const { base, onStep, signal, failOnGaps, yes, allowIrreversible, repeatFlags } = options;
  const { url } = await configuredApp(project);
  const spec = project.masker.text(url);
  const roles = project.eachRole();
  const earlier =
    base === undefined ? undefined : await baseContract(project.config.contract, base);
  const files = await evalFiles(project);

  const parts: (FullReport & { step: Step })[] = [];
  const brokenOff = (name: string, error: unknown): FullReport => {
    if (error instanceof InputError && !signal?.aborted) throw error;
    const cause = signal?.aborted ? 'The run was stopped.' : project.masker.text(messageOf(error));
    const target = { spec, kind: 'page' as const, findings: [], gaps: [], toolNames: [] };
    const targets = [{ ...target, failure: `${name} did not finish. ${cause}` }];
    return { command: 'ci', verdict: 'fail', extent: '', targets, rules: [], writes: [] };
  };
  const add = (name: string, report: FullReport): FullReport => {
    const summary = report.extent ? summaryOf(report) : 'It did not finish.';
    const step = { name, verdict: report.verdict, summary };
    parts.push({ ...report, step });
    onStep?.(name, step);
    return report;
  };
  const take = async (name: string, work: () => Promise<FullReport>): Promise<FullReport> => {
    onStep?.(name);
    const working = async (): Promise<FullReport> => (signal?.throwIfAborted(), work());
    return add(name, await working().catch((error: unknown) => brokenOff(name, error)));
  };

  try {
    await project.serve(url, signal);
    for (const own of roles) await signInOnce(own, signal);
  } catch (error) {
    // A login that is tried again and again could lock the account.
    add('start', brokenOff('The start', error));
    return merged(spec, parts);
  }
  const { app, changes } = await take('lint', () =>
    lint(project, [], { failOnGaps, signal, withOverview: true }),
  );
  await take('check', async () => (await check(project, undefined, options)).report);
  if (files.length > 0) {
    const settings = { signal, failOnGaps, yes, allowIrreversible, repeatFlags };
    await take('evals', () => smokeEvals(project, files, app, settings));
  }
  // The list is advice, so a failure to make it does not fail the run.
  const suggested = await suggestOnRoutes(roles[0]!, { signal, allowIrreversible }).catch(
    () => undefined,
  );
  return {
    ...merged(spec, parts),
    candidates: suggested?.candidates.map(withoutDraft),
    app,
    changes: earlier && app ? changesFrom(project, earlier, asFile(app)) : changes,
  };
}

function merged(spec: string, parts: (FullReport & { step: Step })[]): FullReport {
  const first = parts[0]!;
  const targets = parts.flatMap((part) => part.targets);
  return {
    command: 'ci',
    verdict: parts.every(({ verdict }) => verdict === 'pass') ? 'pass' : 'fail',
    extent: first.extent || 'a run that did not finish',
    steps: parts.map(({ step }) => step),
    targets: [
      {
        ...first.targets[0]!,
        spec,
        findings: parts.flatMap(findingsIn),
        gaps: distinctGaps(parts.flatMap(gapsIn)),
        failure: failuresIn({ ...first, targets }).join(' ') || undefined,
      },
    ],
    rules: [
      ...new Map(parts.flatMap(({ rules }) => rules).map((rule) => [rule.id, rule])).values(),
    ],
    writes: parts.flatMap(({ writes }) => writes),
    evals: parts.find(({ evals }) => evals)?.evals,
  };
}
