import { useMemo } from 'react';
import { useStore } from 'zustand';
import type { CaseEntry } from '../../../core/evals/read-file.ts';
import { usePanel } from '../../hooks.ts';
import { latestResults, type LatestResult } from './runs/history.ts';
import { runnerOf, type Runner } from './runs/runner.ts';
import { workspaceOf, type Workspace } from './workspace.ts';

export function useWorkspace(): Workspace {
  return workspaceOf(usePanel());
}

export function useRunner(): Runner {
  return runnerOf(usePanel());
}

export function useEntries(): CaseEntry[] {
  const workspace = useWorkspace();
  return useStore(workspace.file, () => workspace.entries);
}

export function useLatestResults(): (LatestResult | undefined)[] {
  const { runs } = useStore(useRunner().history);
  const entries = useEntries();
  return useMemo(() => latestResults(runs, entries), [runs, entries]);
}

/** The file lacks what a field with an error shows, so neither a run nor a save may go ahead. */
export function unlessInvalid(action: () => unknown): () => void {
  return () => {
    const invalid = document.querySelector<HTMLElement>('.evals [aria-invalid="true"]');
    if (invalid) invalid.focus();
    else action();
  };
}

export function useRunCases(): (entries: readonly CaseEntry[]) => void {
  const [workspace, runner] = [useWorkspace(), useRunner()];
  return (entries) => unlessInvalid(() => workspace.attempt(() => runner.run(entries)))();
}
