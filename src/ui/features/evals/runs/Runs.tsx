import { Download, History, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { jsonOfTable } from '../../../../core/runs/evals/report/json-report.ts';
import { junitOfTable } from '../../../../core/runs/evals/report/junit-report.ts';
import { EVAL_LIMITS } from '../../../../core/runs/evals/limits.ts';
import { cutShortOf, summaryOf, wasStopped } from '../../../../core/runs/evals/report/report.ts';
import { count } from '../../../../core/base/text.ts';
import { Button } from '../../../components/Button.tsx';
import { ConfirmDialog } from '../../../components/ConfirmDialog.tsx';
import { EmptyState } from '../../../components/EmptyState.tsx';
import { usePanel } from '../../../hooks.ts';
import { maskerOf } from '../../secrets/masker.ts';
import { saveFile } from '../../../save-file.ts';
import { evalReport } from '../../../../core/runs/export/eval-report.ts';
import { saveReport } from '../../report/save-report.ts';
import { useRunner } from './hooks.ts';
import { Comparison } from './Comparison.tsx';
import { baselineOf, labelOf, tableOf, type EvalRun } from './history.ts';
import { useRunState, type RunState } from './liveness.ts';
import './Runs.css';

const NONE = 'none';

/**
 * Shows a saved run, alone or compared with another. It starts with the latest and a similar
 * earlier one.
 */
export function Runs(): ReactNode {
  const { runs } = useStore(useRunner().history);
  const [chosen, setChosen] = useState<{ run?: string; baseline?: string }>({});
  const run = runs.find(({ id }) => id === chosen.run) ?? runs[0];
  if (!run) {
    return (
      <EmptyState icon={History} title="No runs yet">
        Run the cases, change a tool’s description or the model, and run them again: here you see
        which did better.
      </EmptyState>
    );
  }
  const others = runs.filter((each) => each !== run);
  const previous = chosen.baseline === NONE ? undefined : baselineOf(run, runs);
  const baseline = others.find(({ id }) => id === chosen.baseline) ?? previous;

  return (
    <div className="scroll">
      <div className="eval-run-choice padded">
        <label htmlFor="eval-run">Show</label>
        <select
          id="eval-run"
          className="truncate"
          value={run.id}
          onChange={({ target }) => setChosen({ ...chosen, run: target.value })}
        >
          {runs.map((each) => (
            <RunOption key={each.id} run={each} />
          ))}
        </select>
        <RunSummary run={run} />
        <label htmlFor="eval-baseline">Against</label>
        <select
          id="eval-baseline"
          className="truncate"
          value={baseline?.id ?? NONE}
          onChange={({ target }) => setChosen({ ...chosen, baseline: target.value })}
        >
          <option value={NONE}>No other run</option>
          {others.map((each) => (
            <RunOption key={each.id} run={each} />
          ))}
        </select>
        {baseline && <RunSummary run={baseline} />}
      </div>
      <RunDetails key={`${run.id} ${baseline?.id}`} run={run} baseline={baseline} />
    </div>
  );
}

function RunOption({ run }: { run: EvalRun }): ReactNode {
  const state = useRunState(run);
  const parts = [labelOf(run), state !== 'finished' && state, run.file.name];
  return <option value={run.id}>{parts.filter(Boolean).join(' · ')}</option>;
}

function RunSummary({ run }: { run: EvalRun }): ReactNode {
  const { results } = run;
  const state = useRunState(run);
  const done = results.filter((result) => !wasStopped(result)).length;
  if (state === undefined) return undefined;
  if (state === 'running') {
    return (
      <p className="quiet">
        Still running: {done} of {count(results.length, 'case')} done.
      </p>
    );
  }
  return (
    <p className="quiet">
      {state === 'cut short' && <strong className="eval-cut-short">{cutShortOf(results)} </strong>}
      {summaryOf(results, { unjudgedApart: true })}
    </p>
  );
}

function RunDetails({ run, baseline }: { run: EvalRun; baseline?: EvalRun }): ReactNode {
  const [state, baselineState] = [useRunState(run), useRunState(baseline)];
  const hasEnded = (each?: RunState): boolean => each === 'finished' || each === 'cut short';
  if (!hasEnded(state)) {
    // During a run, unfinished cases are stored as "panel closed", so they must not be shown that
    // way.
    const results = run.results.filter((result) => !wasStopped(result));
    return <Comparison run={{ ...run, results }} />;
  }
  return (
    <>
      <Comparison run={run} baseline={hasEnded(baselineState) ? baseline : undefined} />
      <RunActions run={run} />
    </>
  );
}

function RunActions({ run }: { run: EvalRun }): ReactNode {
  const { number, url, isTrimmed } = run;
  const table = tableOf(run);
  const { history } = useRunner();
  const [isAsking, setIsAsking] = useState(false);
  const panel = usePanel();
  const masker = maskerOf(panel);
  const name = `evals-run-${number}`;
  return (
    <div className="stack padded">
      <div className="row wrap">
        <Button
          icon={Download}
          title="Save this run’s report"
          onClick={() => saveFile(`${name}.json`, [masker.output(jsonOfTable(table, false))])}
        >
          JSON
        </Button>
        <Button
          icon={Download}
          title="Save this run’s report"
          onClick={() =>
            saveFile(
              `${name}.xml`,
              [masker.output(junitOfTable({ ...table, file: url }))],
              'application/xml',
            )
          }
        >
          JUnit
        </Button>
        <Button
          icon={Download}
          title="Save this run’s report"
          onClick={() => void saveReport(panel, name, evalReport(table), 'html')}
        >
          HTML
        </Button>
        <span className="grow" />
        <Button variant="quiet" icon={Trash2} onClick={() => setIsAsking(true)}>
          Delete all runs
        </Button>
      </div>
      <p className="quiet">
        {isTrimmed && 'This run exceeded the limit of 3 MB, so only its scores are kept. '}
        The latest {EVAL_LIMITS.keptRuns} runs are kept, up to 3 MB.
      </p>
      {isAsking && (
        <ConfirmDialog
          title="Delete all runs?"
          confirmLabel="Delete"
          onConfirm={() => history.setState({ runs: [] })}
          onCancel={() => setIsAsking(false)}
        >
          <p>This deletes their results. The cases are kept.</p>
        </ConfirmDialog>
      )}
    </div>
  );
}
