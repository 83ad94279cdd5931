import { InvalidArgumentError, Option, type Command } from 'commander';
import { EVAL_LIMITS } from '../../../core/evals/limits.ts';
import { addModelOptions } from '../../model-options.ts';
import { addApprovalOptions, addExamples, addGapsOption, addTargetOptions } from '../../options.ts';
import { positiveInteger } from '../../options.ts';
import type { EvalFlags } from './run.ts';

export function addEvalCommand(program: Command): void {
  const command = program
    .command('eval')
    .description('check that a model makes the calls that an evals file expects')
    .argument('<target>', 'a URL, an HTML file, a module of kit tools, or a JSON file of tools')
    .argument('<evals.json>', 'the cases, in the format of webmcp-evals; - reads stdin')
    .option('--smoke', 'make the expected calls, with no model')
    .option('--runs <n>', 'run each case this many times, for a pass rate', runCount, 1)
    .addOption(
      new Option('--format <format>', 'how to report')
        .choices(['text', 'json', 'junit'])
        .default('text'),
    )
    .option('--case <text>', 'run only the cases whose name contains this')
    .option(
      '--max-steps <n>',
      `model requests in one run (default: ${EVAL_LIMITS.spareSteps} more than the calls expected)`,
      positiveInteger,
    )
    .option('--timeout <ms>', 'how long one call may take (default: 60000)', positiveInteger)
    .action(async (target: string, file: string, flags: EvalFlags) =>
      (await import('./run.ts')).run(target, file, flags),
    );
  addGapsOption(command);
  addApprovalOptions(command);
  addModelOptions(command);
  addTargetOptions(command);
  addExamples(command, [
    'toolscope eval http://localhost:5173 evals.json --smoke --yes',
    'toolscope eval http://localhost:5173 evals.json --yes --runs 5',
    'toolscope eval tools.json evals.json --format junit > evals.xml',
  ]);
}

function runCount(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= EVAL_LIMITS.runs) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${EVAL_LIMITS.runs}.`);
}
