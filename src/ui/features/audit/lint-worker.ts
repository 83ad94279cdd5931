import { lintPage, type PageAudit } from '../../../core/runs/lint/lint-page.ts';
import { lintTool } from '../../../core/runs/lint/lint-tool.ts';
import type { LintedFrame, LintedPage } from '../../../core/runs/lint/page.ts';
import type { Grading, LintFinding } from '../../../core/runs/lint/rule.ts';
import type { LintedDescriptor } from '../../../core/runs/lint/subject.ts';
import { contextCost, type Tool } from '../../../core/tools/tool.ts';
import type { ToolsFile } from '../../../core/tools/tools-file.ts';
import { serveJobs } from '../../workers/job-worker.ts';

/** A page without the parts that the worker already has. Each tool is named by a number. */
interface PageDelta extends Omit<LintedPage, 'frames' | 'baseline'> {
  frames: (Omit<LintedFrame, 'tools'> & { tools: number[] })[];
  added: Map<number, Tool>;
  baseline: ToolsFile | undefined | 'unchanged';
}

interface PageResult extends PageAudit {
  /** Estimated tokens of all the tools. */
  cost: number;
}

let held = new Map<number, { tool: Tool; cost: number }>();
let baseline: ToolsFile | undefined;

const jobs = {
  tools: (tools: LintedDescriptor[], grading: Grading): LintFinding[][] =>
    tools.map((tool) => lintTool(tool, grading)),

  page(delta: PageDelta, grading: Grading): PageResult {
    for (const [key, tool] of delta.added) held.set(key, { tool, cost: contextCost(tool) });
    held = new Map(delta.frames.flatMap(({ tools }) => tools.map((key) => [key, held.get(key)!])));
    if (delta.baseline !== 'unchanged') baseline = delta.baseline;
    const frames = delta.frames.map((frame) => ({
      ...frame,
      tools: frame.tools.map((key) => held.get(key)!.tool),
    }));
    return {
      ...lintPage({ ...delta, frames, baseline }, grading),
      cost: [...held.values()].reduce((sum, { cost }) => sum + cost, 0),
    };
  },
};

export type LintJobs = typeof jobs;

serveJobs(jobs);
