import { LIMITS } from '../../../core/limits.ts';
import { lintTools } from '../../../core/lint/lint-tools.ts';
import type { LintedPage } from '../../../core/lint/page.ts';
import type { Grading } from '../../../core/lint/rule.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { DeadlineWorker } from '../../validation/deadline-worker.ts';
import type { LintJobs, PageResult } from './lint-worker.ts';
import type { AuditFinding } from './report.ts';

const PAGE_LIMIT_MS = 30_000;

const startWorker = (): Worker =>
  new Worker(new URL('./lint-worker.ts', import.meta.url), { type: 'module' });

/** Lints off the main thread, and sends each tool once. One call at a time. */
export class WorkerLinter {
  // Two workers, because a pattern that never finishes ends its worker and all that it holds.
  readonly #toolWorker = new DeadlineWorker<LintJobs>(startWorker, LIMITS.validationMs);
  readonly #pageWorker = new DeadlineWorker<LintJobs>(startWorker, PAGE_LIMIT_MS);
  #known = { grading: '', findings: new WeakMap<Tool, AuditFinding[]>() };
  #held?: { keys: Map<Tool, number>; baseline: LintedPage['baseline'] };
  #lastKey = 0;

  async tools(tools: readonly Tool[], grading: Grading): Promise<AuditFinding[]> {
    if (this.#known.grading !== JSON.stringify(grading)) {
      this.#known = { grading: JSON.stringify(grading), findings: new WeakMap() };
    }
    const { findings } = this.#known;
    const fresh = tools.filter((tool) => !findings.has(tool));
    const results = await lintTools(fresh, grading, (...input) =>
      this.#toolWorker.run('tools', ...input),
    );
    fresh.forEach((subject, index) => {
      const { origin } = subject;
      findings.set(
        subject,
        results[index]!.map((finding) => ({ ...finding, origin, subject })),
      );
    });
    return tools.flatMap((tool) => findings.get(tool)!);
  }

  async page({ frames, actions, baseline }: LintedPage, grading: Grading): Promise<PageResult> {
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
      frames: frames.map((frame) => ({ ...frame, tools: frame.tools.map(keyOf) })),
      added,
      actions,
      baseline: held && held.baseline === baseline ? ('unchanged' as const) : baseline,
    };
    // If the job fails, nothing is known of what the worker holds.
    this.#held = undefined;
    const result = await this.#pageWorker.run('page', delta, grading);
    this.#held = { keys, baseline };
    return result;
  }
}
