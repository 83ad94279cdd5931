import { createStore, type StoreApi } from 'zustand';
import { Consent } from '../../../../core/agent/consent.ts';
import type { Model } from '../../../../core/agent/model.ts';
import type { Retry } from '../../../../core/agent/retry.ts';
import { InputError } from '../../../../core/errors.ts';
import type { EvalCase } from '../../../../core/evals/case.ts';
import type { CaseEntry } from '../../../../core/evals/read-file.ts';
import type { CaseResult } from '../../../../core/evals/report.ts';
import { runEvals } from '../../../../core/evals/run-evals.ts';
import { perPanel, type Panel } from '../../../panel.ts';
import { pipelineFor } from '../../../pipeline.ts';
import type { Stored, StoredFormat } from '../../../stored.ts';
import { createApprovals, type Approvals } from '../../prompt/approvals.ts';
import { currentModel } from '../../prompt/model-settings.ts';
import { workspaceOf } from '../workspace.ts';
import { FreshTabs } from './fresh-tabs.ts';
import { fingerprintOf, RUN_HISTORY, withRun, type EvalRun } from './history.ts';
import { runJob } from './run-job.ts';

export interface RunSettings {
  mode: 'smoke' | 'model';
  runs: number;
}

const RUN_SETTINGS: StoredFormat<RunSettings> = {
  key: 'eval-settings',
  version: 1,
  initial: { mode: 'smoke', runs: 1 },
};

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
    await Promise.all([this.settings.loaded, this.history.loaded]);
    const { mode, runs } = this.settings.getState();
    const model = mode === 'model' ? await this.#model() : undefined;
    const cases = entries.map(wellFormed);
    const url = this.#startUrl();
    if (this.progress.getState()) return;
    workspaceOf(this.#panel).place.setState({ pane: 'result' });

    const stopper = new AbortController();
    const tabs = new FreshTabs(this.#panel.services.tabs);
    const keep = this.#startRecord(url, model, tabs);
    this.progress.setState({
      left: cases,
      done: 0,
      total: cases.length * runs,
      stop: () => stopper.abort(),
    });
    try {
      await runEvals(cases, {
        runs,
        agent: model && {
          model,
          onStep: ({ retry }) => {
            if (retry !== this.progress.getState()?.retry) this.progress.setState({ retry });
          },
        },
        // What the user allows lasts for this run alone.
        policy: new Consent().policy(this.approvals.ask),
        isMocked: false,
        runJob,
        signal: stopper.signal,
        fresh: async () => pipelineFor(this.#panel, await tabs.next(url, stopper.signal)),
        onProgress: (result, index, isDone) => {
          const done = index * runs + result.trials.length;
          this.progress.setState({ left: cases.slice(index + Number(isDone)), done });
          // A case that Stop kept from running keeps its earlier result.
          const wasStopped = stopper.signal.aborted && result.trials[0]?.status === 'skipped';
          if (isDone && !wasStopped) keep(cases[index]!, result);
        },
      });
    } finally {
      await tabs.close().finally(() => this.progress.setState(undefined, true));
    }
  }

  /** Each case is stored as it ends, so that closing the panel loses only the one under way. */
  #startRecord(
    url: string,
    model: Model | undefined,
    tabs: FreshTabs,
  ): (evalCase: EvalCase, result: CaseResult) => void {
    const number = (this.history.getState().runs[0]?.number ?? 0) + 1;
    const start = {
      id: crypto.randomUUID(),
      number,
      startedAt: Date.now(),
      url: withoutQuery(url),
      model: model?.name,
    };
    const results: EvalRun['results'] = [];
    return (evalCase, result) => {
      results.push({ ...result, fingerprint: fingerprintOf(evalCase) });
      const run = { ...start, results: [...results], tools: [...tabs.tools.values()] };
      this.history.setState(({ runs }) => ({ runs: withRun(runs, run) }));
    };
  }

  async #model(): Promise<Model> {
    const model = await currentModel(this.#panel);
    if (!model) throw new InputError('Set up a model first, or choose Smoke, which needs none.');
    return model;
  }

  #startUrl(): string {
    const typed = workspaceOf(this.#panel).file.getState().startUrl.trim();
    const top = this.#panel.services.tabs.active.getState()?.host.frames()[0];
    if (!typed && top?.status === 'untrusted') {
      throw new InputError(`${top.origin} is not trusted. Trust it in the Tools tab first.`);
    }
    const url = typed || (top?.url ?? '');
    if (URL.canParse(url) && /^(https?|file):/i.test(url)) return url;
    throw new InputError(
      typed
        ? 'The start page must be a whole address, such as http://localhost:5173/.'
        : 'Open the page to test in this tab, or give a start page in the run options.',
    );
  }
}

function wellFormed(entry: CaseEntry): EvalCase {
  if ('problem' in entry) throw new InputError(`Mend “${entry.name}” first: ${entry.problem}.`);
  return entry;
}

/** An address may carry a token or a password, and runs are stored. */
function withoutQuery(url: string): string {
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${pathname}`;
}

export const runnerOf = perPanel((panel) => new Runner(panel));
