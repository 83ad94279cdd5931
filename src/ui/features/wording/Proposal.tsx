import { Lightbulb, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { createStore, useStore } from 'zustand';
import { InputError, messageOf } from '../../../core/base/errors.ts';
import { count } from '../../../core/base/text.ts';
import { withOverride, type Override } from '../../../core/agent/wording/overrides.ts';
import { proposeWording, type Evidence } from '../../../core/agent/wording/propose.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { usePanel } from '../../hooks.ts';
import { perPanel, type Panel } from '../../panel.ts';
import { currentModel } from '../model/model-settings.ts';
import { changeWording, useSiteWording } from './site-wordings.ts';

interface ProposalState {
  stop?: () => void;
  proposed?: Override[];
  error?: string;
}

/** By site and tool. A slow model goes on while the user looks at something else. */
const proposalsOf = perPanel(() => createStore<Record<string, ProposalState>>(() => ({})));

async function ask(panel: Panel, key: string, evidence: Evidence): Promise<void> {
  const show = (state: ProposalState): void => proposalsOf(panel).setState({ [key]: state });
  const stopper = new AbortController();
  show({ stop: () => stopper.abort() });
  try {
    const model = await currentModel(panel);
    if (!model) throw new InputError('Set up a model first, in the run options.');
    show({ proposed: await proposeWording(model, evidence, stopper.signal) });
  } catch (error) {
    show(stopper.signal.aborted ? {} : { error: messageOf(error) });
  }
}

/** Asks the model for a wording, only on a click. Nothing changes until the user takes it. */
export function Proposal({ site, evidence }: { site: string; evidence: Evidence }): ReactNode {
  const panel = usePanel();
  const key = `${site} ${evidence.tool.name}`;
  const { stop, proposed, error } = useStore(proposalsOf(panel), (all) => all[key]) ?? {};
  const { tools } = useSiteWording(site);
  const amount = evidence.mistakes.length;

  const close = (): void => {
    proposalsOf(panel).setState({ [key]: {} });
    document.querySelector<HTMLElement>('.evals [data-agent-action="wording.propose"]')?.focus();
  };
  const take = (overrides: Override[]): void => {
    const next = overrides.reduce((all, each) => withOverride(all, each, each.text), tools);
    changeWording(panel, site, { tools: next });
    close();
  };
  return (
    <div className="stack" aria-live="polite">
      <div className="row wrap">
        <Button
          icon={stop ? Square : Lightbulb}
          disabled={amount === 0 && !stop}
          data-agent-action="wording.propose"
          onClick={stop ?? (() => ask(panel, key, evidence))}
        >
          {stop ? 'Stop' : 'Propose a wording'}
        </Button>
        <span className="quiet">
          {stop && 'The model is writing…'}
          {!stop && amount > 0 && `from ${count(amount, 'failing case')}`}
          {!stop && amount === 0 && 'It needs a case that a model failed.'}
        </span>
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      {proposed && (
        <section className="wording-proposal stack" aria-label="The model’s proposal">
          <h2>The model proposes</h2>
          <dl>
            {proposed.map(({ parameter, text }) => (
              <div key={JSON.stringify([parameter])}>
                <dt>{parameter === undefined ? 'Description' : <code>{parameter}</code>}</dt>
                <dd>{text}</dd>
              </div>
            ))}
          </dl>
          <div className="row">
            <Button
              variant="primary"
              data-agent-action="wording.take"
              onClick={() => take(proposed)}
            >
              Use it
            </Button>
            <Button onClick={close}>Dismiss</Button>
          </div>
        </section>
      )}
    </div>
  );
}
