import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileText } from '../../../core/secrets/file-text.ts';
import type { Config } from '../../../core/runs/config/config.ts';
import { CONFIG_FILE, CONTRACT_FILE } from '../../../core/runs/config/file-names.ts';
import { namesOf, withoutSecretQuery } from '../../../core/runs/contract/contract.ts';
import { InputError } from '../../../core/base/errors.ts';
import type { RouteReading } from '../../../core/runs/lint/audit-app.ts';
import { readRoutes } from '../../../core/runs/map/visit.ts';
import { bareRoute, routeKey, routeLabel } from '../../../core/tools/route.ts';
import type { RoutePart } from '../../../core/tools/tools-file.ts';
import { explainNoTools } from '../../../core/tools/why-no-tools.ts';
import { RealWrites } from '../../../core/calls/trace/real-writes.ts';
import { commandLine } from '../../../core/base/shell.ts';
import { count } from '../../../core/base/text.ts';
import { Failure } from '../../../node/failure.ts';
import { namedApp, namedUrl } from '../../../node/project/app.ts';
import { withMap } from '../../../node/project/map.ts';
import type { Project } from '../../../node/project/project.ts';
import { partsOf, readRoles } from '../../../node/project/roles.ts';
import { adviceOnGaps } from '../../../node/reports/advice.ts';
import { createAll } from '../../../node/write-file.ts';
import { maskedContract } from '../../../core/runs/contract/masked-contract.ts';
import { commandMasker, masker } from '../../masker.ts';
import { colors, plainLine, print, report, warn } from '../../output.ts';
import { withProject } from '../../project.ts';
import { reportWrites } from '../../real-writes.ts';
import { onInterrupt } from '../../signals.ts';
import { toText } from '../map/text.ts';
import { readPackage } from './package-manager.ts';
import { newWorkflow } from './workflow.ts';
import { hasTerminal, readAnswer } from '../../approval.ts';
import { isLoopback, originOf } from '../../../core/base/sites.ts';
import { newConfig, rolesOf, type InitOptions } from './new-config.ts';

export async function run(spec: string, given: InitOptions): Promise<void> {
  const configPath = given.config ?? CONFIG_FILE;
  const contractPath = join(dirname(configPath), CONTRACT_FILE);
  const taken = [configPath, contractPath].find((path) => existsSync(path));
  if (taken) {
    throw new InputError(
      `${taken} exists, and init overwrites nothing. "toolscope map" finds new routes, and ` +
        '"toolscope lint --update" rewrites the contract.',
    );
  }
  const url = namedUrl(spec);
  if (!url.startsWith('http')) throw new InputError(`Serve ${spec}, and name its URL.`);
  const own = await readPackage();
  const guessed = isLoopback(originOf(url)!) && !given.webServer ? own.devCommand : undefined;
  const options = { ...given, webServer: given.webServer ?? guessed };
  const { config, notes, variables } = newConfig(configPath, url, options);
  if (guessed)
    notes.push(
      `The app is started with "${guessed}", from package.json. If that is wrong, change "webServer".`,
    );
  const workflow = newWorkflow(own, configPath, variables);
  if (given.workflow && existsSync(workflow.path))
    throw new InputError(`${workflow.path} exists, and init overwrites nothing.`);
  const webServer = options.webServer ? { command: options.webServer } : undefined;
  const roles = rolesOf(options);
  const unwritten: Config =
    webServer || roles ? { url, webServer, roles, setup: options.setup } : {};
  // A role's own setup takes the place of the common one.
  const { role: _roles, setup, ...rest } = options;
  const flags = roles ? rest : { ...rest, setup };

  const writes = new RealWrites();
  const listWrites = (): void => reportWrites(writes.list(commandMasker));
  const forget = onInterrupt(listWrites);
  const read = (project: Project): Promise<RouteReading[]> =>
    withMap(
      project,
      namedApp(project, spec),
      { ...options, writes, isConfigsApp: false, followsHome: true },
      (map, app) => {
        if (project.role) print(colors.underline(`As ${project.role}`));
        print(`${toText(map, colors, (text) => commandMasker.text(text))}\n`);
        if (map.verdict === 'fail')
          throw new Failure('Nothing was written, because the map did not finish.');
        const left = map.routes.length - map.worthSaving.length;
        if (left > 0)
          notes.unshift(`The config leaves out ${count(left, 'route')} with no tool to add.`);
        // The contract is read as lint will read it, since the map's own calls may have changed the app.
        return readRoutes(
          app,
          map.worthSaving.map((route) => withoutSecretQuery(bareRoute(route), commandMasker)),
        );
      },
    );
  const readEach = async (project: Project): Promise<RoutePart[]> => {
    const all: RouteReading[][] = [];
    for (const own of project.eachRole()) all.push(await read(own));
    let parts: RoutePart[] = all.flatMap(wholeRoutes);
    if (roles) {
      // Lint takes every role to every route, also to those that only another role's map has.
      unwritten.routes = [
        ...new Map(parts.map((part) => [routeKey(part), bareRoute(part)])).values(),
      ];
      const mapped = Object.keys(roles).map(
        (role, index) => [role, all[index]!.flatMap(({ part }) => part ?? [])] as const,
      );
      const against = { tools: [], roles: Object.fromEntries(mapped) };
      parts = partsOf(await readRoles(project, readRoutes, { against }));
    }
    if (parts.some(({ tools }) => tools.length > 0)) return parts;
    const causes = explainNoTools(all[0]![0]!.snapshot!.frames);
    const next = `To find its first ones, run: ${commandLine(['toolscope', 'suggest', masker.text(url)])}`;
    throw new Failure(
      ['Nothing was written, because the app has no tools.', ...causes, next].join(' '),
    );
  };
  const parts = await withProject(flags, readEach, unwritten).finally(() => {
    forget();
    listWrites();
  });
  const contract = maskedContract(commandMasker, parts);
  const routes = contract.routes.map(bareRoute);
  const mayOffer = !given.workflow && !existsSync(workflow.path);
  const question = `Write ${workflow.path}, which runs "toolscope ci" on each pull request? [y/N] `;
  const hasWorkflow =
    given.workflow || (mayOffer && hasTerminal() && (await readAnswer(question)).startsWith('y'));
  if (hasWorkflow)
    notes.push(
      `Commit ${workflow.path} too. If the app or its login needs a secret, add it there under "env".`,
    );
  else if (mayOffer)
    notes.push(
      'With --workflow, init also writes a GitHub Actions workflow. docs/ci.md has the same.',
    );
  createAll([
    ...(hasWorkflow ? [workflow] : []),
    {
      path: configPath,
      text: fileText(commandMasker, { ...config, url: masker.text(config.url), routes }),
    },
    { path: contractPath, text: fileText(commandMasker, contract) },
  ]);

  const covered = `${count(namesOf(contract.tools).length, 'tool')} on ${count(routes.length, 'route')}`;
  report(
    `Wrote ${configPath} and ${contractPath}. Commit them: "toolscope lint" now guards ${covered}.`,
  );
  const called = new Set(routes.flatMap(({ after = [] }) => after.map(({ tool }) => tool)));
  const hasLogin =
    options.storageState ??
    options.setup ??
    options.profile ??
    options.header ??
    options.cdp ??
    roles;
  if (called.size > 0)
    notes.unshift(
      `To reach its routes, every run will call, with writes held: ${[...called].join(', ')}.`,
    );
  if (!hasLogin && contract.routes[0]!.offersSignIn) {
    notes.unshift(
      'The app offers to sign in. For the tools behind that, see --storage-state and --setup.',
    );
  }
  for (const note of notes) report(`- ${plainLine(note)}`);
}

/** The routes that were read in full. The first must be one. */
function wholeRoutes(readings: RouteReading[]): RoutePart[] {
  const explain = ({ gaps, snapshot }: RouteReading): string =>
    [...gaps.map(({ message }) => message), ...adviceOnGaps(snapshot?.frames ?? [])].join(' ');
  const first = readings[0]!;
  if (first.gaps.length > 0) throw new Failure(`Nothing was written. ${explain(first)}`);
  return readings.flatMap((reading) => {
    if (reading.gaps.length === 0) return reading.part!;
    warn(`${routeLabel(reading.route)} was left out. ${explain(reading)}`);
    const after = reading.route.after?.map((step) => ({ ...step, guarded: undefined }));
    const real = masker.text(JSON.stringify({ ...bareRoute(reading.route), after }));
    if (after?.length)
      report(plainLine(`To make its calls for real in every run, add to "routes": ${real}`));
    return [];
  });
}
