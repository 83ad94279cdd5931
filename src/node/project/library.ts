import { CONFIG_FILE } from '../../core/runs/config/file-names.ts';
import { readConfig } from '../../core/runs/config/config.ts';
import { InputError } from '../../core/base/errors.ts';
import { jsonOfTable } from '../../core/runs/evals/report/json-report.ts';
import { STOPPED } from '../../core/runs/evals/run/run-evals.ts';
import { RealWrites } from '../../core/calls/trace/real-writes.ts';
import type * as library from '../project-types.ts';
import { lintJson } from '../reports/lint-json.ts';
import type { Abortable, ProjectOpenOptions } from '../types.ts';
import { configuredApp, configuredUrl } from './app.ts';
import { check, checkJson } from './check.ts';
import { EvalRun } from './evals/eval-run.ts';
import { lint } from './lint/lint.ts';
import { mapJson, withMap } from './map.ts';
import { Project } from './project.ts';
import { listAppTools } from './tools.ts';

/** A project as the library offers it. Each method gives just what its command prints. */
export async function openPublicProject(
  path: string = CONFIG_FILE,
  given: ProjectOpenOptions,
): Promise<library.Project> {
  if (typeof path !== 'string') throw new InputError('openProject() takes the path of a config.');
  const project = await Project.open(path, given);
  configuredUrl(project);
  const printed = <T>(json: object | string, { signal }: Abortable): T => {
    signal?.throwIfAborted();
    return JSON.parse(
      project.masker.output(typeof json === 'string' ? json : JSON.stringify(json)),
    ) as T;
  };
  return {
    tools: async (options = {}) =>
      printed((await listAppTools(project, options)).contract, options),
    async lint(options = {}) {
      const { preset = 'recommended', rules = {}, clients = [] } = options;
      readConfig({ preset, rules, clients }, 'The options of lint()');
      return printed(lintJson(await lint(project, [], options)), options);
    },
    check: async (options = {}) =>
      printed(checkJson((await check(project, undefined, options)).result), options),
    async map(options = {}) {
      const mapping = { ...options, writes: new RealWrites(), isConfigsApp: true };
      const report = await withMap(
        project,
        await configuredApp(project),
        mapping,
        (found) => found,
      );
      return printed(mapJson(report, project.masker), options);
    },
    async evals(file, options = {}) {
      const evals = await EvalRun.plan(project, undefined, file, options);
      await evals.run();
      return printed(
        jsonOfTable(evals.report(STOPPED), Boolean(options.models ?? options.compare)),
        options,
      );
    },
    close: () => project.close(),
  };
}
