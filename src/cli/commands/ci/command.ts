import type { Command } from 'commander';
import { REPORT_FOLDER } from '../../../core/runs/config/file-names.ts';
import { addExamples, addGapsOption, addTargetOptions } from '../../options.ts';
import type { CiFlags } from './run.ts';

export function addCiCommand(program: Command): void {
  const command = program
    .command('ci')
    .summary("lint, check and run the config's evals, with one verdict and a report")
    .description(
      "Start the config's app, sign in, and run lint, check and its evals as a smoke test, for every role. " +
        'Writes are rehearsed, so the app gets none. It leaves report.html, report.json and summary.md.',
    )
    .option('--base <git ref>', 'say what this branch does to the tools, from that ref on')
    .option('--out <dir>', 'where to write the report', REPORT_FOLDER)
    .option('--yes', 'really make the writes, on this machine')
    .option('--allow-irreversible', 'include irreversible tools, in rehearsals too')
    .action(async (flags: CiFlags) => (await import('./run.ts')).run(flags));
  addExamples(addTargetOptions(addGapsOption(command)), [
    'toolscope ci',
    'toolscope ci --base origin/main',
  ]);
}
