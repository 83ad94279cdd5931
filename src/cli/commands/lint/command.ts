import { InvalidArgumentError, Option, type Command } from 'commander';
import { CLIENT_IDS } from '../../../core/tools/clients/profiles.ts';
import { PRESETS } from '../../../core/runs/lint/rule.ts';
import {
  addExamples,
  addGapsOption,
  addTargetOptions,
  formatOption,
  TARGET_HELP,
} from '../../options.ts';
import type { LintOptions } from './run.ts';

export function addLintCommand(program: Command): void {
  const command = program
    .command('lint')
    .summary('check the tools and the markup; exit with 1 on an error')
    .description(
      'Check the tools and the markup of each target, or of every route of the config. Warnings do not make it fail.',
    )
    .argument('[target...]', TARGET_HELP)
    .addOption(
      new Option(
        '--preset <name>',
        "the rules' severities; by default the config's, or recommended",
      ).choices(PRESETS),
    )
    .addOption(
      new Option(
        '--client <name>',
        `also check the limits of ${CLIENT_IDS.join(', ')} (repeatable)`,
      ).argParser(collectClient),
    )
    .option('--against <tools.json>', 'report drift from this JSON of "toolscope tools" or "map"')
    .option('--exact', 'fail on any change from the contract, even a harmless one')
    .option('--update', "accept the changes: rewrite the config's contract")
    .addOption(formatOption())
    .action(async (targets: string[], options: LintOptions) =>
      (await import('./run.ts')).run(targets, options),
    );
  addExamples(addTargetOptions(addGapsOption(command)), [
    'toolscope lint',
    'toolscope lint --update',
    'toolscope lint http://localhost:5173',
    'toolscope lint tools.json src/tools.js --preset strict',
    'toolscope lint http://localhost:5173 --against tools.json --fail-on-gaps',
    'toolscope lint tools.json --format sarif > toolscope.sarif',
  ]);
}

function collectClient(id: string, earlier: string[] = []): string[] {
  if (CLIENT_IDS.includes(id)) return [...earlier, id];
  throw new InvalidArgumentError(`Give one of ${CLIENT_IDS.join(', ')}.`);
}
