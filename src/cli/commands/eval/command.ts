import { InvalidArgumentError, Option, type Command } from 'commander';
import { EVAL_LIMITS } from '../../../core/runs/evals/limits.ts';
import { addModelOptions } from '../../model-options.ts';
import { addApprovalOptions, addExamples, addGapsOption, addTargetOptions } from '../../options.ts';
import { formatOption, positiveInteger, TARGET_HELP } from '../../options.ts';
import type { EvalFlags } from './flags.ts';

export function addEvalCommand(program: Command): void {
  const command = program
    .command('eval')
    .description('check that a model makes the calls that an evals file expects')
    .usage('[options] [target] <evals.json>')
    .argument('[target]', TARGET_HELP)
    .argument('[evals.json]', 'the cases, in the format of webmcp-evals; - reads stdin')
    .option('--smoke', 'make the expected calls, with no model')
    .option('--rehearse', 'rehearse the writes that are not approved, so the server gets none')
    .option(
      '--runs <n>',
      'run each case this many times, for a pass rate',
      upTo(EVAL_LIMITS.runs),
      1,
    )
    .option(
      '--concurrency <n>',
      'how many run at once, each with its own storage',
      upTo(EVAL_LIMITS.concurrency),
      1,
    )
    .addOption(
      new Option(
        '--models <a,b>',
        'compare these models with the first; each may be <provider>:<name>',
      )
        .argParser(modelNames)
        .conflicts(['model', 'smoke']),
    )
    .addOption(
      new Option(
        '--wording <file>',
        "descriptions that the model reads in place of the page's",
      ).conflicts('smoke'),
    )
    .addOption(
      new Option(
        '--compare',
        "with --wording, also run the page's wording, and compare the two",
      ).conflicts('smoke'),
    )
    .addOption(formatOption())
    .option('--case <text>', 'run only the cases whose name contains this')
    .option(
      '--max-steps <n>',
      `model requests in one run (default: ${EVAL_LIMITS.spareSteps} more than the calls expected)`,
      positiveInteger,
    )
    .option('--timeout <ms>', 'how long one call may take (default: 60000)', positiveInteger)
    .action(async (target: string | undefined, file: string | undefined, flags: EvalFlags) =>
      (await import('./run.ts')).run(target, file, flags),
    );
  addGapsOption(command);
  addApprovalOptions(command);
  addModelOptions(command);
  addTargetOptions(command);
  addExamples(command, [
    'toolscope eval http://localhost:5173 evals.json --smoke --rehearse',
    'toolscope eval http://localhost:5173 evals.json --rehearse --runs 5',
    'toolscope eval evals.json --yes --runs 10 --concurrency 4',
    'toolscope eval tools.json evals.json --models gemini-flash-latest,gemini-pro-latest --format html > evals.html',
    'toolscope eval tools.json evals.json --runs 10 --wording wording.json --compare',
    'toolscope eval tools.json evals.json --format junit > evals.xml',
  ]);
}

function upTo(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

function modelNames(text: string, earlier: string[] = []): string[] {
  const names = [...earlier, ...text.split(',').map((name) => name.trim())];
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (names.includes('')) throw new InvalidArgumentError('Give names with commas between them.');
  if (repeated) throw new InvalidArgumentError(`${repeated} is named twice.`);
  if (names.length <= EVAL_LIMITS.models) return names;
  throw new InvalidArgumentError(`Give at most ${EVAL_LIMITS.models} models.`);
}
