import { InvalidArgumentError, type Command } from 'commander';
import { LIMITS } from '../../../core/base/limits.ts';
import {
  addApprovalOptions,
  addExamples,
  addTargetOptions,
  positiveInteger,
} from '../../options.ts';
import type { McpOptions } from './run.ts';

export function addMcpCommand(program: Command): void {
  const command = program
    .command('mcp')
    .description('serve the tools of a page or a module to an MCP client')
    .argument(
      '[target]',
      "a URL, an HTML file, or a module of kit tools; by default the config's app",
    )
    .option('--portable', 'list names and schemas that every common client takes')
    .option('--dev', 'as --portable, and add tools with which a coding agent checks its work')
    .option('--http <port>', 'serve on 127.0.0.1 instead of stdio (0 picks a free port)', port)
    .option('--timeout <ms>', 'how long a call may take', positiveInteger, LIMITS.callTimeoutMs)
    .action(async (target: string | undefined, options: McpOptions) =>
      (await import('./run.ts')).run(target, options),
    );
  addExamples(addTargetOptions(addApprovalOptions(command)), [
    'toolscope mcp http://localhost:3000 --portable',
    'toolscope mcp http://localhost:3000 --dev --yes',
    'toolscope mcp ./tools.js --portable --http 8123',
  ]);
}

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a port from 0 to 65535.');
}
