import { existsSync } from 'node:fs';
import { InputError, messageOf } from '../../../core/errors.ts';
import type { Json } from '../../../core/json/value.ts';
import { CONFIG_FILE, readConfig } from '../../../core/lint/config.ts';
import type { Grading } from '../../../core/lint/rule.ts';
import { readToolsFile } from '../../../core/tools/tools-file.ts';
import { RefusedTool } from '../../failure.ts';
import { errorColors, plain, print, printJson, report } from '../../output.ts';
import { readJsonFile } from '../../read-file.ts';
import { withTarget } from '../../target/with-target.ts';
import type { LintOptions } from './command.ts';
import { toJson } from './json-report.ts';
import { lintTarget, type TargetResult } from './lint-target.ts';
import { toText } from './text-report.ts';

export async function run(specs: string[], options: LintOptions): Promise<void> {
  const grading = await gradingFrom(options);
  const baseline =
    options.against === undefined ? undefined : await readSettings(options.against, readToolsFile);
  const results: TargetResult[] = [];
  const failures: string[] = [];
  let status = 0;
  for (const spec of new Set(specs)) {
    try {
      const result = await withTarget(spec, options, ['page', 'module', 'file'], (target) =>
        lintTarget(spec, target, grading, baseline),
      );
      results.push(result);
      if (result.findings.some(({ severity }) => severity === 'error')) status ||= 1;
    } catch (error) {
      if (error instanceof RefusedTool) {
        results.push({ spec, kind: 'module', toolCount: 1, findings: error.findings });
      }
      // One target that cannot be opened does not cost the others their report.
      failures.push(messageOf(error));
      report(`${errorColors.red('error:')} ${plain(messageOf(error))}`);
      status = Math.max(status, error instanceof InputError ? 2 : 1);
    }
  }
  process.exitCode = status;
  if (results.length === 0) return;
  if (options.format === 'text') print(toText(results, failures.length));
  else if (options.format === 'json') printJson(toJson(results));
  else printJson(await (await import('./sarif-report.ts')).toSarif(results, grading, failures));
}

async function gradingFrom({ config, preset }: LintOptions): Promise<Grading> {
  const path = config ?? (existsSync(CONFIG_FILE) ? CONFIG_FILE : undefined);
  const saved = path === undefined ? {} : await readSettings(path, readConfig);
  return { preset: preset ?? saved.preset ?? 'recommended', rules: saved.rules };
}

async function readSettings<T>(path: string, read: (value: Json, name: string) => T): Promise<T> {
  return read((await readJsonFile(path)).value, path);
}
