import { schemaHash } from '../../../../core/calls/schema-hash.ts';
import { EVAL_LIMITS } from '../../../../core/runs/evals/limits.ts';
import type { RunSetup, SeenTool } from '../../../../core/runs/evals/report/run-changes.ts';
import type { Masker } from '../../../../core/secrets/masker.ts';
import { listTools, type Frame } from '../../../../core/tools/host.ts';
import { toManifestTool } from '../../../../core/tools/manifest.ts';
import type { Tool } from '../../../../core/tools/tool.ts';
import { clip, count } from '../../../../core/base/text.ts';

/** Each tool as a run first saw it, so that two runs can be compared. */
export class SeenTools {
  readonly #tools = new Map<string, SeenTool>();
  #size = 0;
  #hasWholeList = false;
  #isFull = false;

  /** `isStart`: these are the settled frames of the start page, before any call. */
  note(frames: readonly Frame[], isStart: boolean): void {
    const isRead = frames[0]?.status === 'ready' && !frames.some(({ busy }) => busy);
    this.#hasWholeList ||= isStart && isRead;
    for (const tool of listTools(frames)) {
      const seen = this.#tools.get(tool.name);
      if (seen) seen.isLater &&= !isStart;
      else if (this.#tools.size >= EVAL_LIMITS.keptTools) this.#isFull = true;
      else this.#tools.set(tool.name, { ...this.#copyOf(tool), isLater: !isStart });
    }
  }

  stored(masker: Masker): Pick<RunSetup, 'tools' | 'toolsGap'> {
    const tools = [...this.#tools.values()].map((tool) => ({
      ...tool,
      description: masker.text(tool.description),
      rest: masker.value(tool.rest),
    }));
    if (this.#isFull) {
      return { tools, toolsGap: `Only ${count(EVAL_LIMITS.keptTools, 'tool')} were kept.` };
    }
    return {
      tools,
      toolsGap: this.#hasWholeList ? undefined : 'The start page was not read in full.',
    };
  }

  #copyOf(tool: Tool): SeenTool {
    const { name, description, ...fields } = toManifestTool(tool);
    const summary = { name, description, schemaHash: schemaHash(tool) };
    const whole = { ...summary, rest: { ...fields, partial: tool.partial } };
    const size = JSON.stringify(whole).length;
    if (this.#size + size > EVAL_LIMITS.keptToolsSize) {
      return { ...summary, description: clip(description, EVAL_LIMITS.summaryChars) };
    }
    this.#size += size;
    return whole;
  }
}
