import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { IconButton } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { onDemand } from '../../components/on-demand.tsx';
import { ApprovalCard } from '../approvals/ApprovalCard.tsx';
import { WordingNotice } from '../wording/WordingNotice.tsx';
import { Cases } from './Cases.tsx';
import './EvalsView.css';
import { FileBar } from './FileBar.tsx';
import { useEntries, useSite, useWorkspace } from './hooks.ts';
import { useRunner } from './runs/hooks.ts';
import { RunBar } from './runs/RunBar.tsx';
import { Runs } from './runs/Runs.tsx';

const SECTIONS = {
  cases: Cases,
  wording: onDemand(() => import('./wording/TryWording.tsx')),
  runs: Runs,
};

export default function EvalsView(): ReactNode {
  const workspace = useWorkspace();
  const { approvals, progress, settings } = useRunner();
  const { isLoaded, section, error, notice } = useStore(workspace.place);
  const stop = useStore(progress, (running) => running?.stop);
  const hasCases = useEntries().length > 0;
  const usesModel = useStore(settings, ({ mode }) => mode === 'model');
  const site = useSite();
  const Section = SECTIONS[section];
  const dismiss = (): void => workspace.place.setState({ error: undefined, notice: undefined });
  if (!isLoaded) return undefined;
  return (
    <div className="evals view">
      <FileBar />
      {(hasCases || stop) && <RunBar />}
      {(error ?? notice) && (
        <Notice
          tone={error ? 'error' : 'info'}
          action={<IconButton icon={X} label="Dismiss" onClick={dismiss} />}
        >
          {error ?? notice}
        </Notice>
      )}
      {section === 'cases' && usesModel && !stop && (
        <WordingNotice
          site={site}
          onEdit={() => workspace.place.setState({ section: 'wording' })}
        />
      )}
      <Section />
      <ApprovalCard approvals={approvals} onStop={stop} />
    </div>
  );
}
