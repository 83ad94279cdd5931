import { InvalidArgumentError, Option, type Command } from 'commander';
import { LIMITS } from '../core/base/limits.ts';
import type { OpenOptions } from '../node/types.ts';

/** The flags of every command that opens a `<target>`. */
export interface TargetOptions extends Omit<OpenOptions, 'signal' | 'settleTimeout'> {
  header?: string[];
  setup?: string;
  sandbox: boolean;
  config?: string;
  role?: string;
}

export const TARGET_HELP =
  "a URL, an HTML file, a module of kit tools, or a JSON file of tools; by default the config's app";

export const CONFIG = ['--config <file>', 'read this instead of ./toolscope.config.json'] as const;

export const NO_SANDBOX = [
  '--no-sandbox',
  "turn Chrome's sandbox off, where it cannot start",
] as const;

export function addTargetOptions(
  command: Command,
  role = new Option('--role <name>', 'sign in as this role of the config, and cover no other'),
): Command {
  return command
    .option(...CONFIG)
    .optionsGroup('Page options:')
    .addOption(role)
    .option('--headed', 'show the browser')
    .option('--profile <dir>', 'keep the browser profile here, for pages behind a login')
    .option('--storage-state <file>', "start with the cookies and storage in Playwright's file")
    .option('--header <"Name: value">', 'send this header to trusted origins (repeatable)', collect)
    .option('--setup <module>', 'run its default export with {page} before the target loads')
    .option('--ignore-https-errors', 'accept a self-signed certificate')
    .option('--cdp <endpoint>', 'use a new tab of a Chrome that is running; "chrome" is your own')
    .option('--submit', 'submit a form that waits for its user')
    .option('--wait-for <tool>', 'wait until this tool is registered (repeatable)', collect)
    .option(
      '--trust <origin>',
      'also read the frames and pages of this origin (repeatable)',
      collect,
    )
    .option(
      '--load-timeout <ms>',
      `how long the page may take to load (default: ${LIMITS.loadMs})`,
      positiveInteger,
    )
    .option(...NO_SANDBOX)
    .optionsGroup('Options:');
}

/** The flags that approve the calls of a model, an eval or an MCP client. */
export interface ApprovalOptions {
  yes?: boolean;
  allowIrreversible?: boolean;
  rehearse?: boolean;
}

export function addApprovalOptions(command: Command): Command {
  return command
    .option('--yes', 'approve writes, and tools that declare no effect')
    .option('--allow-irreversible', 'with --yes, also approve irreversible calls');
}

export interface GapsOptions {
  failOnGaps?: boolean;
}

export function addGapsOption(command: Command): Command {
  return command
    .option(
      '--fail-on-gaps',
      "exit with 1 if anything was not read or not compared; the default for the config's app",
    )
    .option('--no-fail-on-gaps', "only report the gaps of the config's app");
}

const FORMATS = ['text', 'json', 'sarif', 'junit', 'markdown', 'github', 'html'] as const;
export type Format = (typeof FORMATS)[number];

export function formatOption(): Option {
  return new Option('--format <format>', 'how to report').choices(FORMATS).default('text');
}

export function addExamples(command: Command, examples: string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((e) => `  ${e}`).join('\n')}`);
}

export function positiveInteger(text: string): number {
  // Timers overflow past 2^31.
  if (/^[1-9]\d*$/.test(text) && Number(text) < 2 ** 31) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 to 2147483647.');
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
