import { LIMITS } from '../../../core/base/limits.ts';
import type { Linter } from '../../../core/runs/lint/audit.ts';
import type { PageAudit } from '../../../core/runs/lint/lint-page.ts';
import { lintTools } from '../../../core/runs/lint/lint-tools.ts';
import type { LintedPage } from '../../../core/runs/lint/page.ts';
import type { Grading, LintFinding } from '../../../core/runs/lint/rule.ts';
import { TimeLimitError } from '../../../core/base/time-limit.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { duration } from '../../../core/base/text.ts';
import { JobWorker } from '../../workers/job-worker.ts';
import type { LintJobs } from './lint-worker.ts';

const PAGE_LIMIT_MS = 30_000;

const startWorker = (): Worker =>
  new Worker(new URL('./lint-worker.ts', import.meta.url), { type: 'module' });

/** The rules about a whole page run no patterns, so the usual explanation would mislead. */
function explain(error: unknown): never {
  if (!(error instanceof TimeLimitError)) throw error;
  throw new Error(`Checking the page took longer than the limit of ${duration(PAGE_LIMIT_MS)}.`);
}

/** Lints off the main thread, and sends each tool once. One call at a time. */
export class WorkerLinter implements Linter {
  /** Estimated tokens of the tools of the last page. The worker counts each tool once. */
  cost = 0;
  // Two workers, because a pattern that never finishes ends its worker and all that it holds.
  readonly #toolWorker = new JobWorker<LintJobs>(startWorker, LIMITS.validationMs);
  readonly #pageWorker = new JobWorker<LintJobs>(startWorker, PAGE_LIMIT_MS);
  #known = { grading: '', findings: new WeakMap<Tool, LintFinding[]>() };
  #held?: { keys: Map<Tool, number>; baseline: LintedPage['baseline'] };
  #lastKey = 0;

  async tools(tools: readonly Tool[], grading: Grading): Promise<LintFinding[][]> {
    if (this.#known.grading !== JSON.stringify(grading)) {
      this.#known = { grading: JSON.stringify(grading), findings: new WeakMap() };
    }
    const { findings } = this.#known;
    const fresh = tools.filter((tool) => !findings.has(tool));
    const results = await lintTools(fresh, grading, this.#toolWorker.job('tools'));
    fresh.forEach((tool, index) => findings.set(tool, results[index]!));
    return tools.map((tool) => findings.get(tool)!);
  }

  async page({ frames, baseline, ...rest }: LintedPage, grading: Grading): Promise<PageAudit> {
    const held = this.#held;
    const keys = new Map<Tool, number>();
    const added = new Map<number, Tool>();
    const keyOf = (tool: Tool): number => {
      const key = held?.keys.get(tool) ?? ++this.#lastKey;
      if (!held?.keys.has(tool)) added.set(key, tool);
      keys.set(tool, key);
      return key;
    };
    const delta = {
      ...rest,
      frames: frames.map((frame) => ({ ...frame, tools: frame.tools.map(keyOf) })),
      added,
      baseline: held && held.baseline === baseline ? ('unchanged' as const) : baseline,
    };
    // If the job fails, the worker may have lost its cache.
    this.#held = undefined;
    const { cost, ...result } = await this.#pageWorker.job('page')(delta, grading).catch(explain);
    this.#held = { keys, baseline };
    this.cost = cost;
    return result;
  }
}
