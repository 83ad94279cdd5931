import { useMemo, type ReactNode } from 'react';
import { JsonTree } from '../../result/JsonTree.tsx';
import {
  requestsOf,
  rewordedIn,
  type StepEntry,
  type ToolChanges,
} from '../conversation/conversation.ts';
import { useSession } from '../session.ts';
import { Fold } from './Fold.tsx';

interface StepDetailsProps {
  step: StepEntry;
  number: number;
  changes: ToolChanges;
}

/** Why the model did what it did: what it was offered, and the exact bytes each way. */
export function StepDetails({ step, number, changes }: StepDetailsProps): ReactNode {
  const { model, usage, exchange, tools, leftOut } = step;
  const facts = {
    Model: model,
    Tokens:
      usage &&
      `${usage.input.toLocaleString('en-US')} in, ${usage.output.toLocaleString('en-US')} out`,
    Offered: tools.map(({ name }) => name).join(', ') || 'no tools',
    Reworded: rewordedIn(step).join(', '),
    Added: changes.added.join(', '),
    Removed: changes.removed.join(', '),
    Changed: changes.changed.join(', '),
    'Left out': leftOut,
    Gaps: step.gaps?.map(({ message }) => message).join(' '),
    'Sent to': exchange?.url,
  };
  return (
    <>
      <dl className="step-list">
        {Object.entries(facts).map(
          ([name, value]) =>
            !!value && (
              <div key={name}>
                <dt className="quiet">{name}</dt>
                <dd className="code">{value}</dd>
              </div>
            ),
        )}
      </dl>
      {exchange && (
        <div>
          <Fold summary="Request">{() => <Request step={step} number={number} />}</Fold>
          <Fold summary={`Response (${exchange.status ?? 'none'})`}>
            {() => <JsonTree text={exchange.response} label={`response ${number}`} />}
          </Fold>
        </div>
      )}
      {!exchange && step.durationMs !== undefined && (
        <p className="quiet">
          The request and the response were not saved, because they may hold a secret.
        </p>
      )}
    </>
  );
}

function Request({ step, number }: Omit<StepDetailsProps, 'changes'>): ReactNode {
  const { store } = useSession();
  const text = useMemo(() => {
    for (const [{ id }, request] of requestsOf(store.getState().conversation.entries)) {
      if (id === step.id) return request;
    }
    return undefined;
  }, [store, step]);
  return <JsonTree text={text ?? ''} label={`request ${number}`} />;
}
