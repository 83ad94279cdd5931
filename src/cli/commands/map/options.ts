import { InvalidArgumentError, type Command } from 'commander';
import { LIMITS } from '../../../core/base/limits.ts';
import { collect, type ApprovalOptions, type TargetOptions } from '../../options.ts';

/** The flags of `map` and `init`. */
export interface CrawlOptions extends TargetOptions, ApprovalOptions {
  tool?: string[];
  exclude?: string[];
  maxPages: number;
}

/** Leaves room under the limit of routes for those that calls lead to. */
const MOST_PAGES = LIMITS.routes / 2;

export function addCrawlOptions(command: Command): Command {
  return command
    .option('--yes', 'call writes for real on this machine, rather than rehearse them')
    .option('--allow-irreversible', 'also rehearse irreversible tools, or with --yes call them')
    .option(
      '--tool <name>',
      'try this tool even if it sounds risky; with --yes, on any site (repeatable)',
      collect,
    )
    .option('--exclude <pattern>', 'skip these links or tools; * is any text (repeatable)', collect)
    .option('--max-pages <n>', 'how many links to follow', pageCount, LIMITS.mapPages);
}

function pageCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MOST_PAGES) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 0 to ${MOST_PAGES}.`);
}
