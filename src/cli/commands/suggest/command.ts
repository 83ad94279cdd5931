import type { Command } from 'commander';
import { addExamples, addTargetOptions, collect, positiveInteger } from '../../options.ts';
import type { SuggestFlags } from './run.ts';

export function addSuggestCommand(program: Command): void {
  const command = program
    .command('suggest')
    .summary('list what users can do that no tool covers yet')
    .description(
      "List the forms on an app's routes, and the tasks in a HAR file. Say which tool covers each, by comparing requests in a rehearsal, and rank the rest.",
    )
    .argument('[url]', "the app's address; by default the config's")
    .option('--har <file>', 'also list the tasks in this recording of DevTools or Playwright')
    .option('--out <dir>', 'write a draft of each tool that is missing, as <name>.js')
    .option('--json', 'print JSON')
    .option('--exclude <pattern>', 'leave out these paths or tools (repeatable)', collect)
    .option('--max-pages <n>', 'the most pages to load', positiveInteger)
    .option('--allow-irreversible', 'also rehearse irreversible tools')
    .action(async (spec: string | undefined, flags: SuggestFlags) =>
      (await import('./run.ts')).run(spec, flags),
    );
  addExamples(addTargetOptions(command), [
    'toolscope suggest http://localhost:5173',
    'toolscope suggest http://localhost:5173 --har checkout.har --out src/tools',
  ]);
}
