import type { CallingPipeline } from '../../../calls/pipeline.ts';
import { toolKey } from '../../../tools/tool.ts';
import { readWriteAmong } from '../../../tools/trace.ts';
import { failure, type Verdict } from '../report/report.ts';

/** Watches the calls of one run of a case. `judge` fails the run if one of its reads tried to write. */
export function watchReads(pipeline: CallingPipeline): {
  pipeline: CallingPipeline;
  judge: (verdict: Verdict, signal: AbortSignal) => Promise<Verdict>;
} {
  const reasons = new Map<string, string>();
  const call: CallingPipeline['call'] = (request) =>
    pipeline.call({
      ...request,
      onUpdate(record) {
        const finding = readWriteAmong(record.findings);
        // A read whose warning the user has accepted is not caught.
        if (finding && pipeline.caught.has(toolKey(request.tool))) {
          reasons.set(record.tool, `${record.tool}: ${finding.message}`);
        }
        request.onUpdate?.(record);
      },
    });
  return {
    pipeline: { ...pipeline, call },
    async judge(verdict, signal) {
      await pipeline.host.guard?.finish(signal);
      if (reasons.size === 0) return verdict;
      return { ...verdict, ...failure('page', [...reasons.values()].join(' '), verdict.rows) };
    },
  };
}
