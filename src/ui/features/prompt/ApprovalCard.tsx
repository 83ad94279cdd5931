import { Eye } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Answer, Question } from '../../../core/agent/consent.ts';
import { visibleJson } from '../../../core/agent/visible-json.ts';
import { Button } from '../../components/Button.tsx';
import { EffectBadge } from '../../components/EffectBadge.tsx';
import { CallResult } from '../result/CallResult.tsx';
import { CallProgress } from '../result/ResultRegion.tsx';
import type { Approvals, PendingApproval } from './approvals.ts';
import './ApprovalCard.css';

const TONES = { read: 'info', write: 'warning', irreversible: 'error' };

/** The call that waits for the user's yes, if one does. Put it last in a `.view`. */
export function ApprovalCard({ approvals }: { approvals: Approvals }): ReactNode {
  const pending = useStore(approvals);
  return pending && <Card key={pending.question.call.id} {...pending} />;
}

/** The card borrows the focus, unless the user is typing. No button does: Enter must not approve. */
function borrowFocus(card: HTMLElement): () => void {
  const held = document.activeElement as HTMLInputElement | null;
  if (!(held?.matches('input, textarea') && held.value !== '')) card.focus();
  return () => {
    if (card.contains(document.activeElement)) held?.focus();
  };
}

function Card({ question, preview, runPreview, answer }: PendingApproval): ReactNode {
  const { tool, call, undeclared } = question;
  const isIrreversible = call.effect === 'irreversible';
  const dryRun = preview === 'running' ? undefined : preview;
  const leadsWithPreview = isIrreversible && runPreview !== undefined && !dryRun;
  // The second half of a double click may land on the next call's card.
  const on = (given: Answer) => (event: MouseEvent) => event.detail <= 1 && answer(given);
  const approveVariant = isIrreversible ? 'danger' : 'primary';

  return (
    <section
      ref={borrowFocus}
      className="approval"
      aria-label={`Approve ${tool.name}?`}
      data-tone={TONES[call.effect]}
      data-tool={tool.name}
      tabIndex={-1}
    >
      <header>
        <div className="row">
          <h2 className="grow">
            Run <code>{tool.name}</code>?
          </h2>
          <EffectBadge effect={undeclared ? 'undeclared' : call.effect} />
        </div>
        <p className="quiet">
          On {tool.origin}.{isIrreversible && ' This cannot be undone.'}
          {undeclared && ' The tool does not say what it changes.'}
        </p>
      </header>
      <section className="approval-body stack" aria-label="What will run" tabIndex={0}>
        <pre className="approval-arguments">{visibleJson(call.args)}</pre>
        {preview && (
          <section ref={reveal} key={dryRun?.id} aria-label="Dry run">
            <h3>Dry run</h3>
            {dryRun ? <CallResult record={dryRun} /> : <CallProgress />}
          </section>
        )}
      </section>
      <div className="row wrap">
        {runPreview && (
          <Button
            variant={leadsWithPreview ? 'primary' : 'plain'}
            icon={Eye}
            title="Calls the tool with dryRun: true. A careless tool may ignore that, and act."
            data-agent-action="call.preview"
            onClick={runPreview}
          >
            Preview
          </Button>
        )}
        <Button
          variant={leadsWithPreview ? 'plain' : approveVariant}
          disabled={preview === 'running'}
          data-agent-action="call.approve"
          onClick={on('once')}
        >
          Approve
        </Button>
        <Button data-agent-action="call.deny" onClick={on('deny')}>
          Deny
        </Button>
      </div>
      {runPreview && (
        <label className="row quiet">
          <input
            type="checkbox"
            defaultChecked={question.previewsAllowed}
            onChange={({ target }) => question.allowPreviews(target.checked)}
          />
          From now on, preview this tool without a click
        </label>
      )}
      {call.effect === 'write' && preview !== 'running' && <Blankets question={question} on={on} />}
    </section>
  );
}

const reveal = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' });

interface BlanketsProps {
  question: Question;
  on: (answer: Answer) => (event: MouseEvent) => void;
}

function Blankets({ question: { covers }, on }: BlanketsProps): ReactNode {
  return (
    <div className="approval-blankets stack">
      <p className="quiet">Or approve, and allow for this conversation:</p>
      <div className="row wrap">
        <Button data-agent-action="call.allow-tool" onClick={on('tool')}>
          This tool
        </Button>
        <Button data-agent-action="call.allow-site" onClick={on('site')}>
          All writes on this site
        </Button>
      </div>
      {covers.length > 0 && (
        <section className="approval-covers quiet" aria-label="Undeclared tools" tabIndex={0}>
          “All writes” includes these tools, which declare no effect:{' '}
          <code>{covers.join(', ')}</code>
        </section>
      )}
    </div>
  );
}
