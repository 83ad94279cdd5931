import { existsSync } from 'node:fs';
import { InputError, messageOf } from '../../../core/errors.ts';
import type { Json } from '../../../core/json/value.ts';
import { CONFIG_FILE, readConfig } from '../../../core/config/config.ts';
import type { Grading, Preset } from '../../../core/lint/rule.ts';
import { RefusedTool } from '../../../node/failure.ts';
import { commandMasker } from '../../masker.ts';
import { colors, errorColors, plain, print, printJson, report } from '../../output.ts';
import { readJsonFile } from '../../../node/read-file.ts';
import { withSession } from '../../with-session.ts';
import type { GapsOptions, TargetOptions } from '../../options.ts';
import { toJson } from '../../../node/reports/lint-json.ts';
import { masked, readBaseline, type TargetResult } from '../../../node/reports/lint-result.ts';
import { toText } from '../../../node/reports/lint-text.ts';

export interface LintOptions extends TargetOptions, GapsOptions {
  preset?: Preset;
  config?: string;
  against?: string;
  format: 'text' | 'json' | 'sarif';
}

export async function run(specs: string[], options: LintOptions): Promise<void> {
  const grading = await gradingFrom(options);
  const baseline = options.against === undefined ? undefined : await readBaseline(options.against);
  const results: TargetResult[] = [];
  let status = 0;
  for (const spec of new Set(specs)) {
    // A target that cannot be opened does not stop the others.
    const result = await withSession(spec, options, ['page', 'module', 'file'], (session) =>
      session.audit(grading, baseline),
    ).catch((error: unknown) => {
      if (error instanceof InputError) status = 2;
      return masked(unopened(spec, error), commandMasker);
    });
    results.push(result);
    if (result.failure) report(`${errorColors.red('error:')} ${plain(result.failure)}`);
    if (fails(result, options)) status ||= 1;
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

function fails({ failure, findings, gaps }: TargetResult, { failOnGaps }: LintOptions): boolean {
  if (failure !== undefined || (failOnGaps && gaps.length > 0)) return true;
  return findings.some(({ severity }) => severity === 'error');
}

async function gradingFrom({ config, preset }: LintOptions): Promise<Grading> {
  const path = config ?? (existsSync(CONFIG_FILE) ? CONFIG_FILE : undefined);
  const saved = path === undefined ? {} : await readSettings(path, readConfig);
  return { preset: preset ?? saved.preset ?? 'recommended', rules: saved.rules };
}

async function readSettings<T>(path: string, read: (value: Json, name: string) => T): Promise<T> {
  return read((await readJsonFile(path)).value, path);
}
