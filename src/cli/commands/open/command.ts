import type { Command } from 'commander';
import { addExamples, CONFIG, NO_SANDBOX } from '../../options.ts';
import type { OpenOptions } from './run.ts';

export function addOpenCommand(program: Command): void {
  const command = program
    .command('open')
    .summary('open Chrome with the side panel')
    .description('Open Chrome in a profile of its own, with WebMCP on and the side panel open.')
    .argument(
      '[url]',
      "a URL or an HTML file to trust and open (default: the config's app, or the playground)",
    )
    .option(...CONFIG)
    .option('--profile <dir>', 'where the profile is kept (default: ~/.toolscope/profile)')
    .option('--save-storage <file>', 'write the login here, for --storage-state')
    .option('--ignore-https-errors', 'accept a self-signed certificate')
    .option('--install-browser', 'install Chromium if no Chrome is found')
    .option(...NO_SANDBOX)
    .action(async (spec: string | undefined, options: OpenOptions) =>
      (await import('./run.ts')).run(spec, options),
    );
  addExamples(command, [
    'toolscope open',
    'toolscope open http://localhost:3000',
    'toolscope open http://localhost:3000 --save-storage auth.json',
  ]);
}
