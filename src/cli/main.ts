import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError, messageOf } from '../core/base/errors.ts';
import { addCallCommand } from './commands/call/command.ts';
import { addCheckCommand } from './commands/check/command.ts';
import { addEvalCommand } from './commands/eval/command.ts';
import { addInitCommand } from './commands/init/command.ts';
import { addLintCommand } from './commands/lint/command.ts';
import { addMapCommand } from './commands/map/command.ts';
import { addMcpCommand } from './commands/mcp/command.ts';
import { addOpenCommand } from './commands/open/command.ts';
import { addPromptCommand } from './commands/prompt/command.ts';
import { addToolsCommand } from './commands/tools/command.ts';
import { errorColors, plain, report, writeError } from './output.ts';
import { isInterrupted } from './signals.ts';

const program = new Command('toolscope')
  .description('Inspect, call, lint and evaluate the WebMCP tools of a web page.')
  .version(version)
  .showHelpAfterError('Add --help for usage and examples.')
  .configureOutput({ writeErr: writeError })
  .exitOverride();

addOpenCommand(program);
addToolsCommand(program);
addCallCommand(program);
addLintCommand(program);
addCheckCommand(program);
addMapCommand(program);
addInitCommand(program);
addPromptCommand(program);
addEvalCommand(program);
addMcpCommand(program);

// A reader such as `head` may leave early, which is no failure: the other stream is still read.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'ECONNRESET') throw error;
  });
}

function exitStatusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  report(`${errorColors.red('error:')} ${plain(messageOf(error))}`);
  return error instanceof InputError ? 2 : 1;
}

// Node would exit with 0 if nothing were left to wait for, though the command has not finished.
process.once('beforeExit', () => {
  if (!hasEnded)
    process.exitCode = exitStatusOf(new Error('The command broke off before its end.'));
});

let hasEnded = false;
void program
  .parseAsync()
  .catch((error: unknown) => (process.exitCode = exitStatusOf(error)))
  // A kit module may hold timers or sockets that would keep the process alive.
  .then(() => {
    hasEnded = true;
    if (!isInterrupted())
      process.stdout.write('', () => process.stderr.write('', () => process.exit()));
  });
