import { InputError, messageOf } from '../../../core/errors.ts';
import type { Grading, Preset } from '../../../core/lint/rule.ts';
import { RefusedTool } from '../../../node/failure.ts';
import { configOf } from '../../config.ts';
import type { GapsOptions, TargetOptions } from '../../options.ts';
import { commandMasker } from '../../masker.ts';
import { colors, errorColors, plain, print, printJson, report } from '../../output.ts';
import { withSession } from '../../with-session.ts';
import { toJson } from '../../../node/reports/lint-json.ts';
import { masked, readBaseline, type TargetResult } from '../../../node/reports/lint-result.ts';
import { toText } from '../../../node/reports/lint-text.ts';

export interface LintOptions extends TargetOptions, GapsOptions {
  preset?: Preset;
  against?: string;
  update?: boolean;
  format: 'text' | 'json' | 'sarif';
}

export async function run(specs: string[], options: LintOptions): Promise<void> {
  if (options.update && (specs.length > 0 || options.against !== undefined)) {
    throw new InputError(
      "--update rewrites the config's contract, so it takes no target and no --against.",
    );
  }
  const { preset = 'recommended', rules } = await configOf(options);
  const grading: Grading = { preset: options.preset ?? preset, rules };
  const baseline = options.against === undefined ? undefined : await readBaseline(options.against);
  const failOnGaps = options.failOnGaps ?? specs.length === 0;
  const results: TargetResult[] = [];
  let status = 0;
  const note = (result: TargetResult): void => {
    results.push(result);
    if (result.failure) report(`${errorColors.red('error:')} ${plain(result.failure)}`);
    if (fails(result, failOnGaps)) status ||= 1;
  };
  if (specs.length === 0)
    note(await (await import('./lint-app.ts')).lintApp(options, grading, baseline));
  for (const spec of new Set(specs)) {
    // A target that cannot be opened does not stop the others.
    const result = await withSession(spec, options, ['page', 'module', 'file'], (session) =>
      session.audit(grading, baseline),
    ).catch(async (error: unknown) => {
      if (error instanceof InputError) status = 2;
      if (!(error instanceof RefusedTool)) return masked(unopened(spec, error), commandMasker);
      const { lintRefusedModule } = await import('./refused-module.ts');
      const whole = await lintRefusedModule(spec, grading, baseline, options.loadTimeout);
      return masked(whole ?? unopened(spec, error), commandMasker);
    });
    note(result);
  }
  process.exitCode = status;
  if (!results.some(({ kind }) => kind)) return;
  if (options.format === 'text') print(toText(results, colors));
  else if (options.format === 'json') printJson(toJson(results));
  else printJson(await (await import('./sarif-report.ts')).toSarif(results, grading));
}

function unopened(spec: string, error: unknown): TargetResult {
  const failure = messageOf(error);
  if (error instanceof RefusedTool) {
    const gaps = [{ message: 'The kit refused one tool, so the others were not checked.' }];
    return { spec, kind: 'module', toolCount: 1, findings: error.findings, gaps, failure };
  }
  const gaps = [{ message: `The target was not checked. ${failure}` }];
  return { spec, toolCount: 0, findings: [], gaps, failure };
}

function fails({ failure, findings, gaps }: TargetResult, failOnGaps: boolean): boolean {
  if (failure !== undefined || (failOnGaps && gaps.length > 0)) return true;
  return findings.some(({ severity }) => severity === 'error');
}
