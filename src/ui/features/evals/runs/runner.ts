import { createStore, type StoreApi } from 'zustand';
import { Consent } from '../../../../core/agent/consent.ts';
import type { Model } from '../../../../core/agent/model.ts';
import type { Retry } from '../../../../core/agent/retry.ts';
import { InputError } from '../../../../core/base/errors.ts';
import type { EvalCase } from '../../../../core/runs/evals/file/case.ts';
import { startOf } from '../../../../core/runs/evals/file/case-url.ts';
import type { CaseEntry } from '../../../../core/runs/evals/file/read-file.ts';
import { Suite, type SuiteOptions } from '../../../../core/runs/evals/run/run-evals.ts';
import type { Masker } from '../../../../core/secrets/masker.ts';
import { isTrusted, originOf } from '../../../../core/base/sites.ts';
import { listTools, type Frame } from '../../../../core/tools/host.ts';
import type { ModelOptions } from '../../../../core/runs/evals/run/model-test.ts';
import { switchedOffTools } from '../../model/tool-switches.ts';
import { nameInKey, toolKey, type Tool } from '../../../../core/tools/tool.ts';
import { maskWording, type Wording } from '../../../../core/agent/wording/overrides.ts';
import { withWording } from '../../../../core/agent/wording/worded-model.ts';
import { loadMasker } from '../../secrets/masker.ts';
import { perPanel, type Panel } from '../../../panel.ts';
import { pipelineFor } from '../../../pipeline.ts';
import type { Stored, SettingsFormat } from '../../../stored.ts';
import { createApprovals, type Approvals } from '../../approvals/approvals.ts';
import { askAboutWrites } from '../../approvals/held-writes.ts';
import { guardSettingsLoaded } from '../../reads/read-requests.ts';
import { aliveDuring } from '../../../presence.ts';
import { currentModel } from '../../model/model-settings.ts';
import { promptSettings } from '../../model/prompt-settings.ts';
import { siteWording, siteWordings, wordingInUse } from '../../wording/site-wordings.ts';
import { workspaceOf } from '../workspace.ts';
import { FreshTabs } from './fresh-tabs.ts';
import { storedText } from '../../secrets/stored-text.ts';
import { fingerprintOf, RUN_HISTORY, withRun, type EvalRun } from './history.ts';
import { evalJobsOf } from './eval-jobs.ts';

export interface RunSettings {
  mode: 'smoke' | 'model';
  runs: number;
}

const RUN_SETTINGS: SettingsFormat<RunSettings> = {
  key: 'eval-settings',
  version: 1,
  isSettings: true,
  initial: { mode: 'smoke', runs: 1 },
};

const PANEL_CLOSED = 'The panel was closed during the run.';

export interface Progress {
  /** The case under way, and those still to come. */
  left: readonly CaseEntry[];
  done: number;
  total: number;
  retry?: Retry;
  stop: () => void;
}

/** What a click asked for. Later edits and settings do not change it. */
interface Plan {
  cases: readonly EvalCase[];
  runs: number;
  model?: Model;
  url: string;
  secrets: Masker;
  /** Those of the tab that was in front. */
  tools: readonly Tool[];
  setup: Pick<
    EvalRun,
    'file' | 'isPartial' | 'model' | 'debuggingTools' | 'system' | 'switchedOff'
  >;
  /** The Prompt tab's settings for the model. */
  agent: Pick<ModelOptions, 'system' | 'resultChars'>;
  switchedOff: ReadonlySet<string>;
}

/** One of a click's runs. */
interface Turn extends Pick<SuiteOptions, 'policy' | 'signal'> {
  tabs: FreshTabs;
  wording: Wording;
  doneBefore: number;
}

/** Runs cases in fresh tabs, and keeps the results. One run at a time. */
export class Runner {
  readonly settings: Stored<RunSettings>;
  readonly history: Stored<{ runs: EvalRun[] }>;
  readonly progress: StoreApi<Progress | undefined> = createStore<Progress | undefined>(
    () => undefined,
  );
  readonly approvals: Approvals;
  readonly #panel: Panel;

  constructor(panel: Panel) {
    this.#panel = panel;
    this.approvals = createApprovals(panel, 'evals');
    this.settings = panel.stored(RUN_SETTINGS);
    this.history = storedText(panel, RUN_HISTORY);
  }

  /** Runs the cases as the run bar is set. Throws an InputError if it cannot start. */
  async run(entries: readonly CaseEntry[]): Promise<void> {
    const plan = await this.#plan(entries);
    if (this.progress.getState()) return;
    const wordings = siteWordings(this.#panel).getState();
    workspaceOf(this.#panel).place.setState({ pane: 'result' });
    await this.#runEach(plan, [plan.model ? wordingInUse(wordings, originOf(plan.url)) : {}]);
  }

  /** Makes two runs with the model: one with the page's wording, then one with the user's. */
  async compareWording(entries: readonly CaseEntry[]): Promise<void> {
    this.settings.setState({ mode: 'model' });
    const plan = await this.#plan(entries);
    if (this.progress.getState()) return;
    const { tools } = siteWording(siteWordings(this.#panel).getState(), originOf(plan.url));
    workspaceOf(this.#panel).place.setState({ section: 'runs', pane: 'result' });
    await this.#runEach(plan, [{}, tools]);
  }

  async #plan(entries: readonly CaseEntry[]): Promise<Plan> {
    const panel = this.#panel;
    const stores = [this.settings, this.history, promptSettings(panel), siteWordings(panel)];
    const [masker] = await Promise.all([
      loadMasker(panel),
      guardSettingsLoaded(panel),
      ...stores.map(({ loaded }) => loaded),
    ]);
    const { mode, runs } = this.settings.getState();
    const model = mode === 'model' ? await this.#model() : undefined;
    const cases = entries.map(wellFormed);
    const url = this.#startUrl();
    const secrets = masker.scope();
    secrets.learnAddress(url);
    for (const evalCase of cases) secrets.learnAddress(startOf(evalCase, url));

    const workspace = workspaceOf(panel);
    const { id, name } = workspace.file.getState();
    const { system, resultChars, debuggingTools } = promptSettings(panel).getState();
    const switchedOff = switchedOffTools(panel).getState();
    const setup = {
      file: { id, name },
      isPartial: cases.length < workspace.entries.length,
      model: model?.name,
      debuggingTools,
      ...(model && system !== null && { system: secrets.text(system) }),
      ...(model &&
        switchedOff.size > 0 && { switchedOff: Array.from(switchedOff, nameInKey).sort() }),
    };
    const agent = { system: system ?? undefined, resultChars };
    return {
      cases,
      runs,
      model,
      url,
      secrets,
      setup,
      agent,
      switchedOff,
      tools: listTools(this.#shownFrames()),
    };
  }

  /** One run for each wording, under one progress bar, one Stop and one set of approvals. */
  async #runEach(plan: Plan, wordings: readonly Wording[]): Promise<void> {
    const stopper = new AbortController();
    const size = plan.cases.length * plan.runs;
    const shared = {
      tabs: new FreshTabs(this.#panel.services.tabs),
      // What the user allows lasts for this click alone.
      policy: new Consent({
        ask: this.approvals.ask,
        // A read's write is refused at once, so that a run needs nobody to watch it.
        askAboutWrite: ({ tool, call, effect }) =>
          effect === 'read' ? undefined : askAboutWrites(this.#panel, tool, call.args),
      }).policy,
      signal: stopper.signal,
    };
    const stop = (): void => stopper.abort();
    this.progress.setState({ left: plan.cases, done: 0, total: size * wordings.length, stop });
    try {
      await this.#panel.during({ view: 'evals', label: 'Evals are running', stop }, async () => {
        for (const [index, wording] of wordings.entries()) {
          if (stopper.signal.aborted) break;
          await this.#runOne(plan, { ...shared, wording, doneBefore: index * size });
        }
      });
    } finally {
      await shared.tabs.close().finally(() => this.progress.setState(undefined, true));
    }
  }

  async #runOne(plan: Plan, { tabs, wording, doneBefore, policy, signal }: Turn): Promise<void> {
    const { cases, runs, url, secrets, setup } = plan;
    const model = plan.model && withWording(plan.model, wording);
    const suite = new Suite(cases, runs, secrets);
    // Case names are stored before any page opens, so take the secret fields from the current tab's
    // tools.
    suite.transcript.learnTools(plan.tools);
    const tools = tabs.watchAnew();
    const start = { ...setup, ...this.#nextIdentity(), ...pagesOf(plan) };
    const fingerprints = cases.map(fingerprintOf);
    const keep = (): void => {
      const results = suite
        .results(PANEL_CLOSED)
        .map((result, index) => ({ ...result, fingerprint: fingerprints[index]! }));
      const worded = Object.keys(wording).length > 0 && {
        wording: maskWording(wording, secrets),
        unusedWording: secrets.value(model?.unused()),
      };
      const run = { ...start, ...tools.stored(secrets), ...worded, results };
      this.history.setState((history) => ({ runs: withRun(history.runs, run) }));
    };

    const options: SuiteOptions = {
      agent: model && {
        ...plan.agent,
        model,
        onStep: ({ retry }) => {
          if (retry !== this.progress.getState()?.retry) this.progress.setState({ retry });
        },
      },
      debuggingTools: setup.debuggingTools,
      isOffered: (tool) => !plan.switchedOff.has(toolKey(tool)),
      policy,
      isMocked: false,
      jobs: evalJobsOf(this.#panel),
      signal,
      fresh: async (evalCase) => {
        // Stored before each run of a case, so that closing the panel loses only the one under way.
        keep();
        return pipelineFor(this.#panel, await tabs.next(this.#pageOf(evalCase, url), signal));
      },
      onProgress: (result, index, isDone) => {
        const done = doneBefore + index * runs + result.trials.length;
        this.progress.setState({ left: cases.slice(index + Number(isDone)), done });
      },
    };
    await aliveDuring(start.id, () => suite.run(options).then(keep));
  }

  #nextIdentity(): Pick<EvalRun, 'id' | 'number' | 'startedAt'> {
    return {
      id: crypto.randomUUID(),
      number: Math.max(0, ...this.history.getState().runs.map(({ number }) => number)) + 1,
      startedAt: Date.now(),
    };
  }

  /** A file may come from anyone, so its `url` must not send the user's browser to another site. */
  #pageOf(evalCase: EvalCase, startUrl: string): string {
    const page = startOf(evalCase, startUrl);
    const origin = originOf(page) ?? page;
    if (origin === originOf(startUrl)) return page;
    if (isTrusted(this.#panel.services.sites.trusted.getState(), origin)) return page;
    throw new InputError(
      `The case starts on ${origin}, which is not trusted, so it was not opened.`,
    );
  }

  #shownFrames(): readonly Frame[] {
    return this.#panel.services.tabs.active.getState()?.host.frames() ?? [];
  }

  async #model(): Promise<Model> {
    const model = await currentModel(this.#panel);
    if (model) return model;
    workspaceOf(this.#panel).place.setState({ showsOptions: true });
    throw new InputError('Set up a model first, or choose Smoke, which needs none.');
  }

  #startUrl(): string {
    const typed = workspaceOf(this.#panel).file.getState().startUrl.trim();
    const [top] = this.#shownFrames();
    if (!typed && top?.status === 'untrusted') {
      throw new InputError(`${top.origin} is not trusted. Trust it in the Tools tab first.`);
    }
    const url = typed || (top?.url ?? '');
    if (URL.canParse(url) && /^(https?|file):/i.test(url)) return url;
    throw new InputError(
      typed
        ? 'The start page must be a full URL, such as http://localhost:5173/.'
        : 'Open the page to test in this tab, or give a start page in the run options.',
    );
  }
}

function pagesOf({ cases, url, secrets }: Plan): Pick<EvalRun, 'url' | 'pages'> {
  const pages = [...new Set(cases.map((evalCase) => secrets.text(startOf(evalCase, url))))].sort();
  // Where every case has its own page, it does not matter which one was in front.
  const usesStart = cases.some((evalCase) => evalCase.url === undefined);
  return { url: (!usesStart && pages[0]) || secrets.text(url), pages };
}

function wellFormed(entry: CaseEntry): EvalCase {
  if ('problem' in entry) throw new InputError(`Fix “${entry.name}” first: ${entry.problem}.`);
  return entry;
}

export const runnerOf = perPanel((panel) => new Runner(panel));
