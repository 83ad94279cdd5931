import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError, messageOf } from '../core/base/errors.ts';
import { addCallCommand } from './commands/call/command.ts';
import { addCheckCommand } from './commands/check/command.ts';
import { addCiCommand } from './commands/ci/command.ts';
import { addEvalCommand } from './commands/eval/command.ts';
import { addInitCommand } from './commands/init/command.ts';
import { addLintCommand } from './commands/lint/command.ts';
import { addMapCommand } from './commands/map/command.ts';
import { addMcpCommand } from './commands/mcp/command.ts';
import { addOpenCommand } from './commands/open/command.ts';
import { addPromptCommand } from './commands/prompt/command.ts';
import { addSuggestCommand } from './commands/suggest/command.ts';
import { addToolsCommand } from './commands/tools/command.ts';
import { beginMasking } from './masker.ts';
import { errorColors, plain, report, writeError } from './output.ts';

const COMMANDS = [
  addOpenCommand,
  addToolsCommand,
  addCallCommand,
  addLintCommand,
  addCheckCommand,
  addMapCommand,
  addSuggestCommand,
  addInitCommand,
  addCiCommand,
  addPromptCommand,
  addEvalCommand,
  addMcpCommand,
];

/** Runs one command line, and sets `process.exitCode`. */
export async function runCommand(args: string[]): Promise<void> {
  beginMasking(args);
  const program = new Command('toolscope')
    .description('Inspect, call, lint and evaluate the WebMCP tools of a web page.')
    .version(version)
    .showHelpAfterError('Add --help for usage and examples.')
    .configureOutput({ writeErr: writeError })
    .exitOverride();
  for (const add of COMMANDS) add(program);
  await program.parseAsync(args, { from: 'user' }).catch(fail);
}

export function fail(error: unknown): void {
  if (error instanceof CommanderError) return void (process.exitCode = error.exitCode && 2);
  report(`${errorColors.red('error:')} ${plain(messageOf(error))}`);
  process.exitCode = error instanceof InputError ? 2 : 1;
}
