import { ArrowDown, ArrowUp, CopyPlus, Play, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { bareValue } from '../../../core/runs/evals/file/json-document.ts';
import { meanCostText } from '../../../core/runs/evals/report/cost.ts';
import { IconButton } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { CaseEditor } from './editor/CaseEditor.tsx';
import { Field } from './editor/Field.tsx';
import { focusInvalidField, useEntries, useWorkspace } from './hooks.ts';
import { useRunCases, useRunner } from './runs/hooks.ts';
import { labelOf, type LatestResult } from './runs/history.ts';
import { useRunState } from './runs/liveness.ts';
import { ScoreMark } from './runs/ScoreMark.tsx';
import { Trials } from './runs/Trials.tsx';
import { Segments } from './Segments.tsx';
import type { Pane } from './workspace.ts';

interface CaseDetailProps {
  index: number;
  latest?: LatestResult;
}

export function CaseDetail({ index, latest }: CaseDetailProps): ReactNode {
  const workspace = useWorkspace();
  const entry = useEntries()[index]!;
  const chosen = useStore(workspace.place, (place) => place.pane);
  const draft = useStore(workspace.file, ({ drafts }) =>
    drafts.find(({ path }) => path[0] === index),
  );
  // A case stays on the pane that shows its error, because editing in another pane would lose that
  // text.
  const isJsonOnly = 'problem' in entry || draft?.path.length === 1;
  const pane = isJsonOnly ? 'json' : draft ? 'edit' : chosen;
  const choose = (next: Pane): void => {
    if (draft) focusInvalidField();
    else workspace.place.setState({ pane: next });
  };
  return (
    <>
      <div className="toolbar">
        <Segments
          label="View of the case"
          labels={{ edit: 'Edit', json: 'JSON', result: 'Result' }}
          value={pane}
          onChange={choose}
        />
        <span className="grow" />
        <CaseActions index={index} />
      </div>
      <section
        key={`${index} ${pane}`}
        className="scroll stack padded"
        aria-label={`Case: ${entry.name}`}
        tabIndex={0}
      >
        {'problem' in entry && <Notice tone="error">{entry.problem}.</Notice>}
        {pane === 'json' && <CaseJson index={index} />}
        {pane === 'edit' && !('problem' in entry) && <CaseEditor index={index} evalCase={entry} />}
        {pane === 'result' && <CaseResult latest={latest} />}
      </section>
    </>
  );
}

function CaseActions({ index }: { index: number }): ReactNode {
  const workspace = useWorkspace();
  const entries = useEntries();
  const runCases = useRunCases();
  const isRunning = useStore(useRunner().progress, Boolean);
  const move = (to: number): void => {
    if (!(to in entries)) return;
    workspace.edit(workspace.source.move([index], [], to));
    workspace.place.setState({ selected: to });
  };
  const duplicate = (): void => {
    const { source } = workspace;
    const name = JSON.stringify(`${entries[index]!.name} (copy)`);
    const isObject = source.keys([index]).length > 0;
    workspace.insertCase(
      index + 1,
      (isObject ? source.set([index, 'name'], name) : source).get([index])!,
    );
  };
  return (
    <div className="evals-icons">
      <IconButton
        icon={Play}
        label="Run this case"
        data-agent-action="evals.run-case"
        aria-disabled={isRunning}
        onClick={() => runCases([entries[index]!])}
      />
      <IconButton
        icon={CopyPlus}
        label="Duplicate the case"
        onClick={() => workspace.attempt(duplicate)}
      />
      <IconButton
        icon={ArrowUp}
        label="Move the case up"
        repeatable
        aria-disabled={index === 0}
        onClick={() => move(index - 1)}
      />
      <IconButton
        icon={ArrowDown}
        label="Move the case down"
        repeatable
        aria-disabled={index === entries.length - 1}
        onClick={() => move(index + 1)}
      />
      <IconButton
        icon={Trash2}
        label="Delete the case"
        onClick={() => workspace.edit(workspace.source.remove([index]))}
      />
    </div>
  );
}

/** Takes any JSON, so that a malformed case can be fixed one step at a time. */
function CaseJson({ index }: { index: number }): ReactNode {
  const workspace = useWorkspace();
  const commit = (text: string): string => {
    const json = bareValue(text);
    workspace.edit(workspace.source.set([index], json), `${index}`);
    // Otherwise the form would replace this field as soon as the case is fixed.
    workspace.place.setState({ pane: 'json' });
    return json;
  };
  return (
    <Field
      label="The case as JSON"
      path={[index]}
      isCode
      value={workspace.source.get([index])!}
      onCommit={commit}
    />
  );
}

function CaseResult({ latest }: { latest?: LatestResult }): ReactNode {
  const state = useRunState(latest?.run);
  if (!latest) return <p className="quiet">This case has no result yet.</p>;
  const { run, isStale } = latest;
  // During a run, the stored copy already says that the panel closed, in case it does.
  const trials = latest.result.trials.filter(({ stopped }) => !stopped || state === 'cut short');
  const result = { ...latest.result, trials };
  const cost = meanCostText(trials);
  return (
    <>
      <div className="row wrap">
        <ScoreMark result={result} withInterval />
        <span className="quiet">{labelOf(run)}</span>
      </div>
      {cost && <p className="quiet">Each run: {cost}</p>}
      {isStale && <Notice>The case has been edited since. Run it again.</Notice>}
      <Trials result={result} />
    </>
  );
}
