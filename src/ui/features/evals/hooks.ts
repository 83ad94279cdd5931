import { flushSync } from 'react-dom';
import { useStore } from 'zustand';
import type { CaseEntry } from '../../../core/runs/evals/file/read-file.ts';
import { originOf } from '../../../core/base/sites.ts';
import { useActiveTab, useFrames, usePanel } from '../../hooks.ts';
import { isAt, type Draft, type Spot } from './drafts.ts';
import { workspaceOf, type Workspace } from './workspace.ts';

export function useWorkspace(): Workspace {
  return workspaceOf(usePanel());
}

export function useEntries(): CaseEntry[] {
  const workspace = useWorkspace();
  return useStore(workspace.file, () => workspace.entries);
}

/** The origin of the start page, whose wording a run uses. */
export function useSite(): string | undefined {
  const startUrl = useStore(useWorkspace().file, (file) => file.startUrl.trim());
  const [top] = useFrames(useActiveTab());
  return originOf(startUrl || (top?.url ?? ''));
}

export function useDraft(spot: Spot): Draft | undefined {
  return useStore(useWorkspace().file, ({ drafts }) => drafts.find((each) => isAt(each, spot)));
}

/** Text in an invalid field is not in the file yet, so Run and Save show that field instead. */
export function unlessDrafted(workspace: Workspace, action: () => unknown): void {
  const [draft] = workspace.file.getState().drafts;
  if (!draft) return void action();
  flushSync(() => workspace.place.setState({ section: 'cases', selected: Number(draft.path[0]) }));
  focusInvalidField();
}

export function focusInvalidField(): void {
  document.querySelector<HTMLElement>('.evals [aria-invalid="true"]')?.focus();
}
