import { messageOf } from '../../../base/errors.ts';
import { pause } from '../../../base/pause.ts';
import type { CallingPipeline } from '../../../calls/pipeline.ts';
import type { Gap } from '../../../tools/gaps.ts';
import { withinReadLimit, type ElementQuery, type ElementsSeen } from '../../lint/markup.ts';
import type { MarkupHost } from '../../lint/read-markup.ts';
import type { Assertion } from '../file/case.ts';
import { isMadeUp } from '../judge/made-call.ts';
import { failure, type Verdict } from '../report/report.ts';
import type { TrialContext } from './trial-context.ts';

/** A page may draw a moment after its call has ended. */
const WAIT_MS = 2000;
const POLL_MS = 50;

/** Watches the calls of one run of a case. `judge` fails the run if its page does not end as asserted. */
export function watchEndState(
  pipeline: CallingPipeline,
  assertions: readonly Assertion[] = [],
): {
  pipeline: CallingPipeline;
  judge: (verdict: Verdict, context: Pick<TrialContext, 'jobs' | 'signal'>) => Promise<Verdict>;
} {
  let hadMadeUpAnswer = false;
  const call: CallingPipeline['call'] = async (request) => {
    const record = await pipeline.call(request);
    hadMadeUpAnswer ||= isMadeUp(record);
    return record;
  };
  const host: MarkupHost = pipeline.host;
  return {
    pipeline: { ...pipeline, call },
    async judge(verdict, { jobs, signal }) {
      if (assertions.length === 0 || verdict.status !== 'passed') return verdict;
      const unjudged = (why: string): Verdict => {
        const gap: Gap = {
          message: `A case’s assertions were not judged, since ${why}.`,
          intended: true,
        };
        return { ...verdict, gaps: [...(verdict.gaps ?? []), gap] };
      };
      const failed = (...why: Parameters<typeof failure>): Verdict => ({
        ...verdict,
        ...failure(...why),
        rows: verdict.rows,
      });
      if (!host.markup) return unjudged('the target has no page');
      const deadline = performance.now() + WAIT_MS;
      for (;;) {
        const seen = await look(host, assertions).catch(messageOf);
        const isLast = signal.aborted || performance.now() > deadline;
        if (typeof seen === 'string') {
          if (isLast) return failed('page', `The page could not be read at the end. ${seen}`);
        } else {
          const invalid = assertions[seen.indexOf(null)];
          if (invalid)
            return failed('case', `${JSON.stringify(invalid.selector)} is not a CSS selector.`);
          const faults = await faultsOf(assertions, seen as ElementsSeen[], jobs);
          if (faults.length === 0) return verdict;
          if (hadMadeUpAnswer)
            return unjudged('its write was only rehearsed, and the page does not show it');
          if (isLast)
            return failed('wrong', `The page did not end as expected. ${faults.join('; ')}.`);
        }
        await pause(POLL_MS);
      }
    },
  };
}

async function look(
  host: MarkupHost,
  assertions: readonly ElementQuery[],
): Promise<(ElementsSeen | null)[]> {
  const [top] = host.frames();
  const queries = assertions.map(({ selector, attribute }) => ({ selector, attribute }));
  const seen = top?.status === 'ready' && (await withinReadLimit(host.markup!.query(top, queries)));
  if (!seen) throw new Error('It has gone, or is not trusted.');
  return seen;
}

async function faultsOf(
  assertions: readonly Assertion[],
  seen: ElementsSeen[],
  jobs: TrialContext['jobs'],
): Promise<string[]> {
  const faults: string[] = [];
  for (const [index, { selector, kind, attribute, expected }] of assertions.entries()) {
    const actual = { ...seen[index]!, exists: seen[index]!.count > 0 }[kind];
    const sentences = await jobs.explain(expected, actual, 'it');
    faults.push(
      ...sentences.map((each) => each.replace(/^\S+/, () => `${selector}, ${attribute ?? kind}:`)),
    );
  }
  return faults;
}
