import { createStore, useStore, type StoreApi } from 'zustand';
import { Consent } from '../../../core/agent/consent.ts';
import { runAgent } from '../../../core/agent/loop.ts';
import type { Model } from '../../../core/agent/model.ts';
import { InputError, messageOf } from '../../../core/base/errors.ts';
import { toolKey } from '../../../core/tools/tool.ts';
import type { Wording } from '../../../core/agent/wording/overrides.ts';
import { withWording } from '../../../core/agent/wording/worded-model.ts';
import { useActiveTab, useFrames, usePanel } from '../../hooks.ts';
import { maskerOf } from '../secrets/masker.ts';
import { perPanel, type Panel } from '../../panel.ts';
import { pipelineFor } from '../../pipeline.ts';
import type { Tab } from '../../services.ts';
import { createApprovals, type Approvals } from '../approvals/approvals.ts';
import { askAboutWrites } from '../approvals/held-writes.ts';
import { guardSettingsLoaded } from '../reads/read-requests.ts';
import { Archive } from './conversation/archive.ts';
import { autosave, type Autosave } from './conversation/autosave.ts';
import {
  hasBeenOn,
  historyOf,
  newConversation,
  unansweredPrompt,
  unconfirmedIn,
  type Conversation,
  type Entry,
} from './conversation/conversation.ts';
import { onLeavingPage } from '../../leaving.ts';
import { aliveDuring, isAlive, whenEnded } from '../../presence.ts';
import { stepRecorder } from './conversation/step-recorder.ts';
import { Drafts } from './drafts.ts';
import { currentModel, hasEdits, modelEdits, modelSettings } from '../model/model-settings.ts';
import { switchedOffTools } from '../model/tool-switches.ts';
import { promptSettings } from '../model/prompt-settings.ts';
import { siteWordings, wordingInUse } from '../wording/site-wordings.ts';

export type Pane = 'conversation' | 'model' | 'options' | 'wording' | 'history';

interface SessionState {
  /** False until the settings and the last conversation have been read. */
  ready: boolean;
  conversation: Conversation;
  /** Where it has run in this panel. */
  tab?: Tab;
  /** Set while a run is under way. */
  stop?: () => void;
  /** Another window is running it. */
  runsElsewhere: boolean;
  /** A request was held back, because the model settings have unsaved changes. */
  awaitsModelSave: boolean;
  /** Whether the user has let something run without asking. */
  hasConsent: boolean;
  /** The active tab's unsent prompt. */
  draft: string;
  pane: Pane;
  saveFailure?: string;
}

const originOf = (tab: Tab | undefined): string | undefined => tab?.host.frames()[0]?.origin;

/** The conversation of one panel, and the run that is adding to it. */
export class Session {
  readonly store: StoreApi<SessionState> = createStore<SessionState>(() => ({
    ready: false,
    conversation: newConversation(),
    runsElsewhere: false,
    awaitsModelSave: false,
    hasConsent: false,
    draft: '',
    pane: 'conversation',
  }));
  readonly approvals: Approvals;
  readonly archive: Archive;
  readonly #panel: Panel;
  readonly #consent: Consent;
  #stopWatching?: () => void;
  readonly #autosave: Autosave;

  constructor(panel: Panel) {
    this.#panel = panel;
    this.approvals = createApprovals(panel, 'prompt');
    this.#consent = new Consent({
      ask: this.approvals.ask,
      askAlways: () => promptSettings(panel).getState().stepMode,
      askAboutWrite: ({ tool, call }) => askAboutWrites(panel, tool, call.args),
    });
    this.archive = new Archive(maskerOf(panel));
    this.#autosave = autosave(this.archive, (saveFailure) => this.store.setState({ saveFailure }));
    modelEdits(panel).subscribe((edits) => {
      if (!hasEdits(edits)) this.store.setState({ awaitsModelSave: false });
    });
    const settings = [
      panel.settings,
      modelSettings(panel),
      promptSettings(panel),
      { loaded: guardSettingsLoaded(panel) },
      siteWordings(panel),
    ];
    const reads = [...settings.map(({ loaded }) => loaded), this.#followDrafts(), this.#restore()];
    void Promise.allSettled(reads).then(() => this.store.setState({ ready: true }));
  }

  /**
   * The tab where the conversation can continue: its own, or else the active one, if that is on its
   * site.
   */
  home(): Tab | undefined {
    const { tab, conversation, stop, runsElsewhere } = this.store.getState();
    if (stop && originOf(tab) !== undefined) return tab;
    if (runsElsewhere) return undefined;
    const isEmpty = conversation.entries.length === 0;
    return this.#tabOn((origin) => isEmpty || hasBeenOn(conversation, origin));
  }

  /** The tab on the site where the run paused, which the user was told about, or else `home()`. */
  tabToResume(): Tab | undefined {
    const last = this.store.getState().conversation.entries.at(-1);
    const pausedAt = last?.kind === 'end' && 'origin' in last.end ? last.end.origin : undefined;
    return this.#tabOn((origin) => origin === pausedAt) ?? this.home();
  }

  /**
   * Sends the draft to the active tab. It starts a new conversation if this one belongs to another
   * tab or site.
   */
  async send(): Promise<void> {
    const model = await this.model();
    const { draft, stop } = this.store.getState();
    const tab = this.#panel.services.tabs.active.getState();
    if (!model || !tab || stop || draft.trim() === '') return;
    if (this.home() !== tab) this.show(newConversation());
    this.store.setState({ draft: '' });
    await this.#run(model, tab, draft.trim());
  }

  /** Goes on from a pause, a failure or a Stop. No call is repeated. */
  async resume(): Promise<void> {
    const model = await this.model();
    const tab = this.tabToResume();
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

  /**
   * Shows another conversation and withdraws the approvals of this one. Does nothing during a run.
   */
  show(conversation: Conversation): void {
    if (this.store.getState().stop) return;
    this.withdrawConsent();
    this.store.setState({
      conversation,
      tab: undefined,
      runsElsewhere: false,
      pane: 'conversation',
    });
  }

  /** Shows a saved conversation. One that another window is running is read again when it ends. */
  async open(id: string): Promise<void> {
    const { runId } = await this.archive.read(id);
    const runsElsewhere = runId !== undefined && (await isAlive(runId));
    // Read after the lock, so that a run which has just ended does not look interrupted.
    const conversation = await this.archive.read(id);
    if (this.store.getState().stop) return;
    this.show(conversation);
    if (!runsElsewhere) return;
    this.store.setState({ runsElsewhere });
    const isShown = (): boolean => this.store.getState().conversation === conversation;
    void whenEnded(runId)
      .then(() => (isShown() ? this.open(id) : undefined))
      // It was deleted meanwhile.
      .catch(() => this.show(newConversation()));
  }

  /** The model to send to. Without one, or with unsaved changes to it, its settings are shown. */
  async model(): Promise<Model | undefined> {
    const model = await currentModel(this.#panel).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      this.store.setState({ awaitsModelSave: true });
    });
    if (!model) this.store.setState({ pane: 'model' });
    return model ?? undefined;
  }

  withdrawConsent(): void {
    this.#consent.withdraw();
    this.store.setState({ hasConsent: false });
  }

  async #restore(): Promise<void> {
    const saved = await this.archive.list();
    const origin = originOf(this.#panel.services.tabs.active.getState());
    const latest = saved.find((summary) => summary.origin === origin);
    if (latest) await this.open(latest.id);
  }

  async #followDrafts(): Promise<void> {
    const drafts = new Drafts(this.#panel);
    const { active } = this.#panel.services.tabs;
    const showDraft = (tab: Tab | undefined): void =>
      tab && this.store.setState({ draft: drafts.get(tab) });
    await drafts.loaded;
    showDraft(active.getState());
    active.subscribe(showDraft);
    this.store.subscribe(({ draft }, before) => {
      const tab = active.getState();
      if (tab && draft !== before.draft) drafts.set(tab, draft);
    });
  }

  #tabOn(fits: (origin: string) => boolean): Tab | undefined {
    const tabs = [this.store.getState().tab, this.#panel.services.tabs.active.getState()];
    return tabs.find((tab) => {
      const origin = originOf(tab);
      return origin !== undefined && fits(origin);
    });
  }

  async #run(model: Model, tab: Tab, prompt?: string): Promise<void> {
    const abort = new AbortController();
    const runId = crypto.randomUUID();
    const stop = (): void => abort.abort();
    this.#stopWatching?.();
    this.store.setState({ tab, stop, pane: 'conversation' });
    const { conversation } = this.store.getState();
    const site = originOf(tab) ?? '';
    const origin = conversation.entries.length === 0 ? site : conversation.origin;
    this.#change({ origin, runId }, { save: false });
    if (prompt !== undefined)
      this.#put({ kind: 'prompt', id: crypto.randomUUID(), text: prompt }, { save: false });
    await aliveDuring(runId, async () => {
      this.#change({});
      const run = { view: 'prompt' as const, label: 'A model is running', stop };
      await this.#panel.during(run, () => this.#runAgent(model, tab, site, abort.signal));
      this.#stopWatching = onLeavingPage(tab, () => this.withdrawConsent());
      await this.#autosave.saved();
    });
  }

  async #runAgent(model: Model, tab: Tab, site: string, signal: AbortSignal): Promise<void> {
    const settings = promptSettings(this.#panel);
    const { entries } = this.store.getState().conversation;
    // A run may go on to another site, which has a wording of its own.
    const wordings = siteWordings(this.#panel).getState();
    const wordingOn = (origin?: string): Wording => wordingInUse(wordings, origin);
    const generate: Model['generate'] = (request) =>
      withWording(model, wordingOn(originOf(tab))).generate(request);
    const entryOf = stepRecorder(wordingOn);
    try {
      const { end } = await runAgent({
        model: { ...model, generate },
        site,
        signal,
        pipeline: pipelineFor(this.#panel, tab),
        policy: this.#consent.policy,
        history: historyOf(entries),
        unconfirmed: unconfirmedIn(entries),
        system: settings.getState().system ?? undefined,
        resultChars: settings.getState().resultChars,
        // The loop reads this at each step, so the switch works during a run, as the others do.
        get debuggingTools() {
          return settings.getState().debuggingTools;
        },
        isOffered: (tool) => !switchedOffTools(this.#panel).getState().has(toolKey(tool)),
        onStep: (step) => this.#put(entryOf(step), { save: step.exchange !== undefined }),
        beforeWrite: this.#autosave.saved,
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

  #change(change: Partial<Conversation>, { save } = { save: true }): void {
    const conversation = { ...this.store.getState().conversation, ...change };
    this.store.setState({ conversation, hasConsent: this.#consent.isGiven });
    if (save) this.#autosave.save(conversation);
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
