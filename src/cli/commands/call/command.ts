import { InvalidArgumentError, Option, type Command } from 'commander';
import { LIMITS } from '../../../core/base/limits.ts';
import { isHeldAnswer, type HeldAnswer } from '../../../core/tools/guarding.ts';
import { addExamples, addTargetOptions, collect, positiveInteger } from '../../options.ts';
import type { CallOptions } from './run.ts';

export function addCallCommand(program: Command): void {
  const command = program
    .command('call')
    .summary('call one tool')
    .description('Call one tool, once. You are making the call yourself, so it needs no approval.')
    .argument('<target>', 'a URL, an HTML file, or a module of kit tools')
    .argument('<tool>', "the tool's name")
    .argument(
      '[json]',
      'the arguments as JSON, @file to read them from a file, or - for stdin',
      '{}',
    )
    .option('--json', 'print the call as JSON')
    .option('--rehearse', 'show the requests that it would send, and let none reach the server')
    .option(
      '--answer <status|offline|hang>',
      'with --rehearse, what its requests are answered with (default: 200)',
      heldAnswer,
    )
    .option('--no-validate', "send arguments that fail the tool's schema")
    .option(
      '--timeout <ms>',
      `how long the tool may take (default: ${LIMITS.callTimeoutMs})`,
      positiveInteger,
    )
    .option("--after <'tool json'>", 'make this call first (repeatable)', collect)
    .addOption(
      new Option('--rehearse-after', 'rehearse the calls of --after too').implies({
        rehearse: true,
      }),
    )
    .option('--origin <origin>', 'which frame to call in, where several have the tool')
    .action(async (spec: string, name: string, json: string, options: CallOptions) =>
      (await import('./run.ts')).run(spec, name, json, options),
    );
  addExamples(addTargetOptions(command), [
    `toolscope call http://localhost:3000 addTodoItem '{"text": "milk"}'`,
    `toolscope call http://localhost:3000 filter '{"max": 200}' --after 'search {"q": "tea"}'`,
    `toolscope call http://localhost:3000 checkout --rehearse --answer 500`,
    'toolscope call page.html search @arguments.json --json',
    `echo '{"text": 7}' | toolscope call page.html addTodoItem - --no-validate`,
  ]);
}

function heldAnswer(text: string): HeldAnswer {
  const answer = /^\d+$/.test(text) ? Number(text) : text;
  if (isHeldAnswer(answer)) return answer;
  throw new InvalidArgumentError('Give a status from 200 to 599, "offline" or "hang".');
}
