import { InvalidArgumentError, type Command } from 'commander';
import { CHECK_LIMITS } from '../../../core/runs/check/options.ts';
import {
  addExamples,
  addGapsOption,
  addTargetOptions,
  formatOption,
  collect,
  positiveInteger,
} from '../../options.ts';
import type { CheckFlags } from './flags.ts';

export function addCheckCommand(program: Command): void {
  const { seed, highestSeed, inputs, mostInputs, callTimeoutMs } = CHECK_LIMITS;
  const command = program
    .command('check')
    .summary('call the tools with made-up input, and find those that lie')
    .description(
      'Call each tool with made-up input, and compare what it does with what it declares. Writes and undeclared tools are rehearsed in a copy of the page, so nothing reaches the server unless you approve it. Each tool is also given failed requests. Warnings do not make it fail.',
    )
    .argument(
      '[target]',
      "a URL, an HTML file, or a module of kit tools; by default the config's app",
    )
    .option('--tool <name>', 'check only this tool; with --yes, on any site (repeatable)', collect)
    .option('--yes', 'really call writes, and tools that declare no effect, on this machine')
    .option('--allow-irreversible', 'also rehearse irreversible tools; with --yes, call them')
    .option('--exclude <pattern>', 'skip these tools or paths; * is any text (repeatable)', collect)
    .option(
      '--seed <n>',
      'another seed gives other random input',
      wholeNumber(0, highestSeed),
      seed,
    )
    .option('--inputs <n>', 'how many inputs each read gets', wholeNumber(1, mostInputs), inputs)
    .option('--timeout <ms>', 'how long one call may take', positiveInteger, callTimeoutMs)
    .addOption(formatOption())
    .action(async (spec: string | undefined, flags: CheckFlags) =>
      (await import('./run.ts')).run(spec, flags),
    );
  addExamples(addTargetOptions(addGapsOption(command)), [
    'toolscope check http://localhost:5173',
    'toolscope check http://localhost:5173 --yes',
    'toolscope check https://staging.example.com --yes --tool addToCart',
    'toolscope check --format sarif > toolscope.sarif',
  ]);
}

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}
