import { memo, useEffect, useRef, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/shallow';
import type { Tool } from '../../../core/tools/tool.ts';
import { count } from '../../../core/base/text.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import type { Tab } from '../../services.ts';
import { LINGER_MS, ResultRegion } from '../result/ResultRegion.tsx';
import { callsIn, isCallOf } from './calls.ts';
import { Confirmation } from './Confirmation.tsx';

/** The result of the tool's latest call in this tab, and whatever its calls need from the user. */
export const LatestCall = memo(function LatestCall({
  tab,
  tool,
}: {
  tab: Tab;
  tool: Tool;
}): ReactNode {
  const calls = useStore(
    callsIn(tab),
    useShallow((all) => all.filter((call) => isCallOf(tab, tool, call))),
  );
  const latest = calls.at(-1);
  const earlier = calls.slice(0, -1).filter(({ record }) => !record);
  const asking = calls.find(({ question }) => question);

  const region = useRef<HTMLDivElement>(null);
  // The record's id is the news, so that a trace that fills in does not scroll again.
  const news = latest?.record?.id ?? (latest?.phase === 'checking' ? undefined : latest?.phase);
  const isInvalid = latest?.record?.outcome === 'invalid';
  const seen = useRef(news);
  useEffect(() => {
    const isNew = news && news !== seen.current;
    seen.current = news;
    // An invalid call is explained at its fields, so do not scroll away from them.
    if (!isNew || isInvalid) return undefined;
    // Chrome's scrollIntoView gives a promise, which React would take for the effect's cleanup.
    const reveal = (): undefined => void region.current?.scrollIntoView({ block: 'nearest' });
    if (news !== 'running') return reveal();
    // Scrolling starts a frame, and a quick call's result would have to wait for the one after it.
    const timer = setTimeout(reveal, LINGER_MS);
    return () => clearTimeout(timer);
  }, [news, isInvalid]);

  return (
    <div ref={region} className="latest-call">
      {earlier.length > 0 && (
        <Notice
          action={
            <Button onClick={() => earlier.forEach(({ stop }) => stop.abort())}>
              Cancel earlier
            </Button>
          }
        >
          {count(earlier.length, 'earlier call is', 'earlier calls are')} still running, and will
          end in the Log.
        </Notice>
      )}
      <ResultRegion
        phase={latest?.phase}
        startedAt={latest?.startedAt}
        record={latest?.record}
        onCancel={() => latest?.stop.abort()}
      />
      {asking?.question && (
        <Confirmation key={asking.question.call.id} tool={asking.tool} {...asking.question} />
      )}
    </div>
  );
});
