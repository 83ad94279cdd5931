import { createStore, useStore, type StoreApi } from 'zustand';
import { Consent } from '../../../core/agent/consent.ts';
import { runAgent } from '../../../core/agent/loop.ts';
import type { Model } from '../../../core/agent/model.ts';
import { messageOf } from '../../../core/errors.ts';
import { toolKey } from '../../../core/tools/tool.ts';
import { useActiveTab, useFrames, usePanel } from '../../hooks.ts';
import { perPanel, type Panel } from '../../panel.ts';
import { pipelineFor } from '../../pipeline.ts';
import type { Tab } from '../../services.ts';
import { createApprovals, type Approvals } from './approvals.ts';
import { Archive } from './conversation/archive.ts';
import { autosave } from './conversation/autosave.ts';
import {
  historyOf,
  newConversation,
  unansweredPrompt,
  type Conversation,
  type Entry,
} from './conversation/conversation.ts';
import { stepRecorder } from './conversation/step-recorder.ts';
import { currentModel, modelSettings } from './model-settings.ts';
import { promptSettings } from './prompt-settings.ts';

export type Pane = 'conversation' | 'model' | 'options' | 'history';

interface SessionState {
  /** False until the settings and the last conversation have been read. */
  ready: boolean;
  conversation: Conversation;
  /** Where it has run in this panel. */
  tab?: Tab;
  /** Set while a run is under way. */
  stop?: () => void;
  /** Whether the user has let something run without asking. */
  hasConsent: boolean;
  draft: string;
  /** The tools that are not offered, by `toolKey`. */
  switchedOff: ReadonlySet<string>;
  pane: Pane;
  saveFailure?: string;
}

const originOf = (tab: Tab | undefined): string | undefined => tab?.host.frames()[0]?.origin;

/** The conversation of one panel, and the run that is adding to it. */
export class Session {
  readonly store: StoreApi<SessionState> = createStore<SessionState>(() => ({
    ready: false,
    conversation: newConversation(),
    hasConsent: false,
    draft: '',
    switchedOff: new Set(),
    pane: 'conversation',
  }));
  readonly approvals: Approvals;
  readonly archive: Archive = new Archive();
  readonly #panel: Panel;
  readonly #consent = new Consent();
  readonly #save = autosave(this.archive, (saveFailure) => this.store.setState({ saveFailure }));

  constructor(panel: Panel) {
    this.#panel = panel;
    this.approvals = createApprovals(panel, 'prompt');
    const reads = [modelSettings(panel).loaded, promptSettings(panel).loaded, this.#restore()];
    void Promise.allSettled(reads).then(() => this.store.setState({ ready: true }));
  }

  /** Where the conversation can go on: its own tab or, without one, the active tab on its site. */
  home(): Tab | undefined {
    const { tab, conversation } = this.store.getState();
    if (originOf(tab) !== undefined) return tab;
    const active = this.#panel.services.tabs.active.getState();
    const fits = conversation.entries.length === 0 || originOf(active) === conversation.origin;
    return fits ? active : undefined;
  }

  /** Sends the draft to the active tab. Another tab's conversation is put away first. */
  async send(): Promise<void> {
    const model = await this.#model();
    const { draft, stop } = this.store.getState();
    const tab = this.#panel.services.tabs.active.getState();
    if (!model || !tab || stop || draft.trim() === '') return;
    if (this.home() !== tab) this.show(newConversation());
    this.store.setState({ draft: '' });
    this.#put({ kind: 'prompt', id: crypto.randomUUID(), text: draft.trim() });
    await this.#run(model, tab);
  }

  /** Goes on from a pause, a failure or a Stop. No call is repeated. */
  async resume(): Promise<void> {
    const model = await this.#model();
    const tab = this.home();
    if (model && tab && !this.store.getState().stop) await this.#run(model, tab);
  }

  /** Moves the last prompt back into the draft, if no model has replied to it. */
  takeBackPrompt(): void {
    const { conversation, draft } = this.store.getState();
    const at = unansweredPrompt(conversation.entries) ?? -1;
    const prompt = conversation.entries[at];
    if (prompt?.kind !== 'prompt') return;
    this.store.setState({ draft: [prompt.text, draft].filter(Boolean).join('\n') });
    this.#change({ entries: conversation.entries.slice(0, at) });
  }

  /** Approvals belong to one conversation, so they end here. Not during a run. */
  show(conversation: Conversation): void {
    if (this.store.getState().stop) return;
    this.withdrawConsent();
    this.store.setState({ conversation, tab: undefined, pane: 'conversation' });
  }

  withdrawConsent(): void {
    this.#consent.withdraw();
    this.store.setState({ hasConsent: false });
  }

  async #restore(): Promise<void> {
    const saved = await this.archive.list();
    const origin = originOf(this.#panel.services.tabs.active.getState());
    const latest = saved.find((summary) => summary.origin === origin);
    if (latest) this.show(await this.archive.read(latest.id));
  }

  async #model(): Promise<Model | undefined> {
    const model = await currentModel(this.#panel);
    if (!model) this.store.setState({ pane: 'model' });
    return model;
  }

  async #run(model: Model, tab: Tab): Promise<void> {
    const abort = new AbortController();
    const settings = promptSettings(this.#panel);
    const entryOf = stepRecorder();
    this.store.setState({ tab, stop: () => abort.abort(), pane: 'conversation' });
    try {
      const { end } = await runAgent({
        model,
        pipeline: pipelineFor(this.#panel, tab),
        policy: this.#consent.policy(this.approvals.ask, () => settings.getState().stepMode),
        history: historyOf(this.store.getState().conversation.entries),
        system: settings.getState().system ?? undefined,
        resultChars: settings.getState().resultChars,
        signal: abort.signal,
        isOffered: (tool) => !this.store.getState().switchedOff.has(toolKey(tool)),
        onStep: (step) => this.#put(entryOf(step), { save: step.exchange !== undefined }),
      });
      if (end.kind !== 'answered') this.#put({ kind: 'end', id: crypto.randomUUID(), end });
    } catch (error) {
      this.#panel.alert.setState(`The run ended on an unexpected error: ${messageOf(error)}`);
    } finally {
      this.store.setState({ stop: undefined });
    }
  }

  /** Adds an entry, or replaces the last one with its later state. */
  #put(entry: Entry, options?: { save: boolean }): void {
    const { entries } = this.store.getState().conversation;
    const earlier = entries.at(-1)?.id === entry.id ? entries.slice(0, -1) : entries;
    this.#change({ entries: [...earlier, entry] }, options);
  }

  #change(change: Pick<Conversation, 'entries'>, { save } = { save: true }): void {
    const before = this.store.getState().conversation;
    const conversation = { ...before, ...change, origin: originOf(this.home()) ?? before.origin };
    this.store.setState({ conversation, hasConsent: this.#consent.isGiven });
    if (save) this.#save(conversation);
  }
}

export const sessionOf = perPanel((panel) => new Session(panel));

export function useSession(): Session {
  return sessionOf(usePanel());
}

export function useSessionState<T>(select: (state: SessionState) => T): T {
  return useStore(useSession().store, select);
}

/** `Session.home`, kept up to date as tabs switch, navigate and close. */
export function useHome(): Tab | undefined {
  useFrames(useActiveTab());
  useFrames(useSessionState(({ tab }) => tab));
  return useSession().home();
}
