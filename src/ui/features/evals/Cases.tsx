import { FlaskConical, LoaderCircle, Plus, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { CaseEntry } from '../../../core/runs/evals/file/read-file.ts';
import { totalsOf } from '../../../core/runs/evals/report/report.ts';
import { count } from '../../../core/base/text.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { EmptyState } from '../../components/EmptyState.tsx';
import { ListBox } from '../../components/ListBox.tsx';
import { Split } from '../../components/Split.tsx';
import { CaseDetail } from './CaseDetail.tsx';
import { focusField } from './editor/editing.ts';
import { OpenEvalsButton } from './FileBar.tsx';
import { useEntries, useWorkspace } from './hooks.ts';
import { useLatestResults, useRunner } from './runs/hooks.ts';
import type { LatestResult } from './runs/history.ts';
import { ScoreMark } from './runs/ScoreMark.tsx';

const ROW_HEIGHT = 24;
const NEW_CASE = { messages: [{ role: 'user', type: 'message', content: '' }], expectedCall: [] };

export function Cases(): ReactNode {
  const workspace = useWorkspace();
  const entries = useEntries();
  const latest = useLatestResults();
  const selected = useStore(workspace.place, (place) =>
    Math.min(place.selected, entries.length - 1),
  );
  const drafts = useStore(workspace.file, (file) => file.drafts);
  const left = useStore(useRunner().progress, (progress) => progress?.left);

  if (entries.length === 0) {
    const actions = (
      <div className="row wrap evals-first-steps">
        <AddCaseButton variant="primary" />
        <OpenEvalsButton labelled />
      </div>
    );
    return (
      <EmptyState icon={FlaskConical} title="No cases yet" action={actions}>
        A case is a request, and the calls that a model should make for it. Write one, open an
        evals.json, or use “Save as eval” in the Prompt or Log tab.
      </EmptyState>
    );
  }

  const list = (
    <>
      <div className="evals-summary row">
        <output className="grow quiet truncate">{summary(entries, latest)}</output>
        <AddCaseButton variant="quiet" />
      </div>
      <ListBox
        label="Cases"
        items={[...entries.keys()]}
        rowHeight={ROW_HEIGHT}
        keyOf={String}
        selectedIndex={selected}
        onSelect={(index) => workspace.place.setState({ selected: index })}
        attributesOf={() => ({ 'data-agent-action': 'evals.select' })}
      >
        {(index) => (
          <>
            <span className="grow truncate" title={entries[index]!.name}>
              {entries[index]!.name}
            </span>
            <CaseMark
              entry={entries[index]!}
              latest={latest[index]}
              hasDraft={drafts.some(({ path }) => path[0] === index)}
              turn={left?.indexOf(entries[index]!) ?? -1}
            />
          </>
        )}
      </ListBox>
    </>
  );
  return (
    <Split
      name="evals"
      initial={0.35}
      upperNeeds={entries.length * ROW_HEIGHT + 32}
      upper={list}
      lower={<CaseDetail index={selected} latest={latest[selected]} />}
    />
  );
}

function AddCaseButton({ variant }: { variant: 'primary' | 'quiet' }): ReactNode {
  const workspace = useWorkspace();
  const add = (): void => {
    workspace.addCase(NEW_CASE);
    focusField([workspace.entries.length - 1, 'messages', 0, 'content']);
  };
  return (
    <Button
      variant={variant}
      icon={Plus}
      data-agent-action="evals.add"
      onClick={() => workspace.attempt(add)}
    >
      Add a case
    </Button>
  );
}

interface CaseMarkProps {
  entry: CaseEntry;
  latest?: LatestResult;
  hasDraft: boolean;
  /** Its place in the queue of the run under way, or -1. */
  turn: number;
}

function CaseMark({ entry, latest, hasDraft, turn }: CaseMarkProps): ReactNode {
  if (turn > 0) return <Badge>waiting</Badge>;
  if (turn === 0)
    return (
      <Badge tone="info" icon={LoaderCircle}>
        running
      </Badge>
    );
  if ('problem' in entry || hasDraft)
    return (
      <Badge tone="error" icon={TriangleAlert}>
        {hasDraft ? 'has an error' : 'malformed'}
      </Badge>
    );
  if (latest?.isStale) return <Badge title="Edited since it ran">edited</Badge>;
  return latest && <ScoreMark result={latest.result} />;
}

function summary(entries: CaseEntry[], latest: (LatestResult | undefined)[]): string {
  const current = latest.flatMap((each) => (each && !each.isStale ? each : []));
  const { passed, failed, errors, skipped } = totalsOf(current.map(({ result }) => result));
  const parts = Object.entries({ passed, failed: failed - errors, 'not judged': errors, skipped })
    .filter(([, amount]) => amount > 0)
    .map(([status, amount]) => `${amount} ${status}`);
  const worded = current.filter(({ run }) => run.wording).length;
  // It comes first, because a narrow panel cuts the end off.
  if (worded > 0 && worded === current.length) return `With your wording: ${parts.join(' · ')}`;
  const mixed = worded > 0 ? ` (${worded} with your wording)` : '';
  return [count(entries.length, 'case') + mixed, ...parts].join(' · ');
}
