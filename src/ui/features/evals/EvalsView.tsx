import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { IconButton } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { ApprovalCard } from '../approvals/ApprovalCard.tsx';
import { Cases } from './Cases.tsx';
import './EvalsView.css';
import { FileBar } from './FileBar.tsx';
import { useEntries, useWorkspace } from './hooks.ts';
import { useRunner } from './runs/hooks.ts';
import { RunBar } from './runs/RunBar.tsx';
import { Runs } from './runs/Runs.tsx';

export default function EvalsView(): ReactNode {
  const workspace = useWorkspace();
  const { approvals, progress } = useRunner();
  const { isLoaded, section, error, notice } = useStore(workspace.place);
  const stop = useStore(progress, (running) => running?.stop);
  const hasCases = useEntries().length > 0;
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
      {section === 'cases' ? <Cases /> : <Runs />}
      <ApprovalCard approvals={approvals} onStop={stop} />
    </div>
  );
}
