import { memo, useDeferredValue, type ReactNode } from 'react';
import { count, duration } from '../../../../core/base/text.ts';
import { Notice } from '../../../components/Notice.tsx';
import { onDemand } from '../../../components/on-demand.tsx';
import { rewordedIn, toolChanges, type StepEntry } from '../conversation/conversation.ts';
import { CallCard } from './CallCard.tsx';
import { Fold } from './Fold.tsx';
import { RetryNotice } from './RetryNotice.tsx';
import { StepDetails } from './StepDetails.tsx';
import { Waiting } from './Waiting.tsx';

const Markdown = onDemand(() => import('./Markdown.tsx'));

interface StepItemProps {
  step: StepEntry;
  number: number;
  before?: StepEntry;
  isLive: boolean;
}

/** One model turn: a line that opens to its exchange, its words, and its calls. */
export const StepItem = memo(function StepItem(props: StepItemProps): ReactNode {
  const { step, number, before, isLive } = props;
  const text = useDeferredValue(step.text);
  const changes = toolChanges((before ?? step).tools, step.tools);
  const newGaps = (step.gaps ?? []).filter(
    ({ message }) => !before?.gaps?.some((gap) => gap.message === message),
  );
  const marks = [
    changes.added.length > 0 && `+${changes.added.length}`,
    changes.removed.length > 0 && `−${changes.removed.length}`,
    changes.changed.length > 0 && `~${changes.changed.length}`,
  ].filter(Boolean);
  const facts = [
    `Step ${number}`,
    rewordedIn(step).length > 0 && 'your wording',
    count(step.tools.length, 'tool') + (marks.length > 0 ? ` (${marks.join(' ')})` : ''),
    step.usage && count(step.usage.input + step.usage.output, 'token'),
    step.durationMs !== undefined && duration(step.durationMs),
  ].filter(Boolean);

  return (
    <div className="step" aria-busy={isLive && !step.reply && !step.retry}>
      <Fold className="step-facts" summary={<span className="truncate">{facts.join(' · ')}</span>}>
        {() => <StepDetails step={step} number={number} changes={changes} />}
      </Fold>
      {step.leftOut > 0 && (number === 1 || marks.length > 0) && (
        <Notice tone="warning">
          The provider takes {count(step.tools.length, 'tool')}, so {step.leftOut} were left out.
          Switch off those that are not needed.
        </Notice>
      )}
      {newGaps.length > 0 && (
        <Notice tone="warning">
          The model may not have all of the page’s tools.{' '}
          {newGaps.map(({ message }) => message).join(' ')}
        </Notice>
      )}
      {step.warnings?.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {text && (
        <div className="answer">
          <Markdown text={text} />
        </div>
      )}
      {isLive && step.retry && <RetryNotice key={step.retry.at} retry={step.retry} />}
      {isLive && !step.reply && !step.retry && <Waiting step={step} />}
      {step.calls.map((call, index) => (
        <CallCard key={index} call={call} isLive={isLive} />
      ))}
    </div>
  );
});
