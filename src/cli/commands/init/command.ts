import { Option, type Command } from 'commander';
import { addExamples, addTargetOptions, collect } from '../../options.ts';
import { addCrawlOptions } from '../map/options.ts';
import type { InitOptions } from './new-config.ts';

export function addInitCommand(program: Command): void {
  const command = program
    .command('init')
    .summary('map an app, and write its config and its contract')
    .description(
      'Map an app, and write toolscope.config.json and toolscope.contract.json, so that ' +
        '"toolscope ci" guards all its tools. It overwrites nothing.',
    )
    .argument('<url>', "the app's address")
    .option(
      '--web-server <command>',
      "start the app with this command, now and in CI (default: package.json's dev script)",
    )
    .option('--workflow', 'also write a GitHub Actions workflow that runs "toolscope ci"')
    .action(async (spec: string, options: InitOptions) =>
      (await import('./run.ts')).run(spec, options),
    );
  const role = new Option(
    '--role <name=file>',
    'map as this role, whose login is a storage state (.json) or a setup module (repeatable)',
  ).argParser(collect);
  addExamples(addTargetOptions(addCrawlOptions(command), role), [
    'toolscope init http://localhost:5173 --workflow',
    'toolscope init http://localhost:5173 --web-server "npm run dev" --setup sign-in.js',
    'toolscope init http://localhost:5173 --role admin=admin.json --role viewer=viewer.mjs',
  ]);
}
