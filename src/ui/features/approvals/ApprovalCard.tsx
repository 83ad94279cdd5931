import { Eye, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { allowsBlanket, type Answer, type Question } from '../../../core/agent/consent.ts';
import { effectSentence, placeOf, warningsOf } from '../../../core/agent/describe-proposal.ts';
import { visibleJson } from '../../../core/agent/visible-json.ts';
import { mayBeIrreversible } from '../../../core/tools/effect.ts';
import { Button } from '../../components/Button.tsx';
import { EffectBadge } from '../../components/EffectBadge.tsx';
import { Notice } from '../../components/Notice.tsx';
import type { Tab } from '../../services.ts';
import { CallResult } from '../result/CallResult.tsx';
import { CallProgress } from '../result/ResultRegion.tsx';
import type { Approvals, PendingApproval } from './approvals.ts';
import { useEscape } from '../../components/use-escape.ts';
import { borrowFocus } from './borrow-focus.ts';
import { CaughtWriting } from '../reads/CaughtWriting.tsx';
import './ApprovalCard.css';

const TONES = {
  read: 'info',
  write: 'warning',
  undeclared: 'warning',
  unknown: 'warning',
  irreversible: 'error',
};

interface ApprovalCardProps {
  approvals: Approvals;
  /** The tab of the run, which the card offers to reload if the tool's effect is unknown. */
  tab?: Tab;
  /** Called on Escape while a question waits. */
  onStop?: () => void;
}

/** Shows the call that waits for approval, if there is one. Put it last in a `.view`. */
export function ApprovalCard({ approvals, tab, onStop }: ApprovalCardProps): ReactNode {
  const pending = useStore(approvals);
  useEscape(pending && onStop);
  return pending && <Card key={pending.question.call.id} {...pending} tab={tab} />;
}

function Card({
  question,
  preview,
  runPreview,
  answer,
  tab,
}: PendingApproval & { tab?: Tab }): ReactNode {
  const { tool, call, effect } = question;
  const isIrreversible = mayBeIrreversible(effect);
  const dryRun = preview === 'running' ? undefined : preview;
  const leadsWithPreview = isIrreversible && runPreview !== undefined && !dryRun;
  const on = (given: Answer) => () => answer(given);
  const approveVariant = isIrreversible ? 'danger' : 'primary';

  return (
    <section
      ref={borrowFocus}
      className="approval"
      aria-label={`Approve ${tool.name}?`}
      data-tone={TONES[effect]}
      data-tool={tool.name}
      tabIndex={-1}
    >
      <header>
        <div className="row">
          <h2 className="grow">
            Run <code>{tool.name}</code>?
          </h2>
          <EffectBadge effect={effect} />
        </div>
        <p className="quiet">On {placeOf(question)}</p>
        {effect === 'irreversible' && <p className="quiet">This cannot be undone.</p>}
        {effect === 'undeclared' && <p className="quiet">The tool does not say what it changes.</p>}
      </header>
      {effect === 'unknown' && (
        <Notice tone="warning" action={tab && <Reload tab={tab} />}>
          {effectSentence(question)} Reload the page to find out.
        </Notice>
      )}
      <CaughtWriting tool={tool} />
      {warningsOf(question).map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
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
            title="Calls the tool with dryRun: true. A tool that ignores this flag will make real changes."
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
        {effect !== 'read' && (
          <Button
            disabled={preview === 'running'}
            title="Runs the tool, and shows you each request with which it writes before that is sent"
            data-agent-action="call.approve-held"
            onClick={on('held')}
          >
            Approve, and hold writes
          </Button>
        )}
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
      {allowsBlanket(question) && preview !== 'running' && <Blankets question={question} on={on} />}
    </section>
  );
}

/** The reload withdraws the question, and the model is told that it can make the call again. */
function Reload({ tab }: { tab: Tab }): ReactNode {
  return (
    <Button icon={RotateCw} data-agent-action="call.reload" onClick={() => tab.reload()}>
      Reload
    </Button>
  );
}

const reveal = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' });

interface BlanketsProps {
  question: Question;
  on: (answer: Answer) => () => void;
}

function Blankets({ question: { covers }, on }: BlanketsProps): ReactNode {
  return (
    <div className="approval-blankets stack">
      <p className="quiet">Or approve, and allow until you leave the page:</p>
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
