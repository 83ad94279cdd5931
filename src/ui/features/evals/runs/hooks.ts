import { useMemo } from 'react';
import { useStore } from 'zustand';
import type { CaseEntry } from '../../../../core/runs/evals/file/read-file.ts';
import { usePanel } from '../../../hooks.ts';
import { unlessDrafted, useEntries, useWorkspace } from '../hooks.ts';
import { fingerprintOf, latestResults, runsOfFile, type LatestResult } from './history.ts';
import { runnerOf, type Runner } from './runner.ts';

export function useRunner(): Runner {
  return runnerOf(usePanel());
}

export function useLatestResults(): (LatestResult | undefined)[] {
  const { runs } = useStore(useRunner().history);
  const { id, name } = useStore(useWorkspace().file);
  const entries = useEntries();
  return useMemo(
    () => latestResults(runsOfFile(runs, { id, name }, entries.map(fingerprintOf)), entries),
    [runs, id, name, entries],
  );
}

export function useRunCases(): (entries: readonly CaseEntry[]) => void {
  const [workspace, runner] = [useWorkspace(), useRunner()];
  return (entries) => unlessDrafted(workspace, () => workspace.attempt(() => runner.run(entries)));
}
