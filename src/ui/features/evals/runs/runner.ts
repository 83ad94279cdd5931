import { createStore, type StoreApi } from 'zustand';
import { Consent } from '../../../../core/agent/consent.ts';
import type { Model } from '../../../../core/agent/model.ts';
import type { Retry } from '../../../../core/agent/retry.ts';
import { InputError } from '../../../../core/errors.ts';
import type { EvalCase } from '../../../../core/evals/file/case.ts';
import type { CaseEntry } from '../../../../core/evals/file/read-file.ts';
import { Suite, type SuiteOptions } from '../../../../core/evals/run/run-evals.ts';
import { listTools, type Frame } from '../../../../core/tools/host.ts';
import { loadMasker } from '../../secrets/masker.ts';
import { perPanel, type Panel } from '../../../panel.ts';
import { pipelineFor } from '../../../pipeline.ts';
import type { Stored, StoredFormat } from '../../../stored.ts';
import { createApprovals, type Approvals } from '../../approvals/approvals.ts';
import { aliveDuring } from '../../../presence.ts';
import { currentModel } from '../../model/model-settings.ts';
import { promptSettings } from '../../model/prompt-settings.ts';
import { workspaceOf } from '../workspace.ts';
import { FreshTabs } from './fresh-tabs.ts';
import { fingerprintOf, RUN_HISTORY, withRun, type EvalRun } from './history.ts';
import { evalJobsOf } from './eval-jobs.ts';

export interface RunSettings {
  mode: 'smoke' | 'model';
  runs: number;
}

const RUN_SETTINGS: StoredFormat<RunSettings> = {
  key: 'eval-settings',
  version: 1,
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
    this.history = panel.stored(RUN_HISTORY);
  }

  /** Throws an InputError if it cannot start. */
  async run(entries: readonly CaseEntry[]): Promise<void> {
    const panel = this.#panel;
    const stores = [this.settings, this.history, promptSettings(panel)];
    const [masker] = await Promise.all([loadMasker(panel), ...stores.map(({ loaded }) => loaded)]);
    const { mode, runs } = this.settings.getState();
    const model = mode === 'model' ? await this.#model() : undefined;
    const cases = entries.map(wellFormed);
    const url = this.#startUrl();
    if (this.progress.getState()) return;
    workspaceOf(panel).place.setState({ pane: 'result' });

    const secrets = masker.scope();
    secrets.learnAddress(url);
    const suite = new Suite(cases, runs, secrets);
    // Case names are stored before any page opens, so take the secret fields from the current tab's
    // tools.
    suite.transcript.learnTools(listTools(this.#shownFrames()));
    const tabs = new FreshTabs(panel.services.tabs);
    const start = this.#newRun(cases, model);
    const fingerprints = cases.map(fingerprintOf);
    const keep = (): void => {
      const results = suite
        .results(PANEL_CLOSED)
        .map((result, index) => ({ ...result, fingerprint: fingerprints[index]! }));
      const run = { ...start, url: secrets.text(url), ...tabs.tools.stored(secrets), results };
      this.history.setState((history) => ({ runs: withRun(history.runs, run) }));
    };

    const stopper = new AbortController();
    const { signal } = stopper;
    this.progress.setState({
      left: cases,
      done: 0,
      total: cases.length * runs,
      stop: () => stopper.abort(),
    });
    const options: SuiteOptions = {
      agent: model && {
        model,
        onStep: ({ retry }) => {
          if (retry !== this.progress.getState()?.retry) this.progress.setState({ retry });
        },
      },
      debuggingTools: start.debuggingTools,
      // What the user allows lasts for this run alone.
      policy: new Consent().policy(this.approvals.ask),
      isMocked: false,
      jobs: evalJobsOf(panel),
      signal,
      fresh: async () => {
        // Stored before each run of a case, so that closing the panel loses only the one under way.
        keep();
        return pipelineFor(panel, await tabs.next(url, signal));
      },
      onProgress: (result, index, isDone) => {
        const done = index * runs + result.trials.length;
        this.progress.setState({ left: cases.slice(index + Number(isDone)), done });
      },
    };
    await aliveDuring(start.id, () =>
      suite
        .run(options)
        .then(keep)
        .finally(() => tabs.close()),
    ).finally(() => this.progress.setState(undefined, true));
  }

  #newRun(cases: readonly EvalCase[], model?: Model): Omit<EvalRun, 'url' | 'tools' | 'results'> {
    const { file, entries } = workspaceOf(this.#panel);
    const { id, name } = file.getState();
    return {
      id: crypto.randomUUID(),
      number: Math.max(0, ...this.history.getState().runs.map(({ number }) => number)) + 1,
      startedAt: Date.now(),
      file: { id, name },
      isPartial: cases.length < entries.length,
      model: model?.name,
      debuggingTools: promptSettings(this.#panel).getState().debuggingTools,
    };
  }

  #shownFrames(): readonly Frame[] {
    return this.#panel.services.tabs.active.getState()?.host.frames() ?? [];
  }

  async #model(): Promise<Model> {
    const model = await currentModel(this.#panel);
    if (!model) throw new InputError('Set up a model first, or choose Smoke, which needs none.');
    return model;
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

function wellFormed(entry: CaseEntry): EvalCase {
  if ('problem' in entry) throw new InputError(`Fix “${entry.name}” first: ${entry.problem}.`);
  return entry;
}

export const runnerOf = perPanel((panel) => new Runner(panel));
