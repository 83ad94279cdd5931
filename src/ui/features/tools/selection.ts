import { useLayoutEffect, useMemo } from 'react';
import { useStore } from 'zustand';
import { isTrusted } from '../../../core/base/sites.ts';
import type { Frame } from '../../../core/tools/host.ts';
import { findSameTool, type ToolChoice, type ToolMatch } from '../../../core/tools/same-tool.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { usePanel, useTabState } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { tabState } from '../../tab-state.ts';

export interface Selection {
  /** Absent if the chosen tool has not been seen in this tab. */
  tool?: Tool;
  /** False once it has left the page. It stays in view, with its draft and its last result. */
  present: boolean;
  /** While it is not present: the tools of its name in other frames, for the user to pick from. */
  others: Tool[];
}

const lastSeen = tabState<{ choice: ToolChoice; tool: Tool } | undefined>(undefined);

function find(frames: readonly Frame[], choice: ToolChoice): ToolMatch {
  const match = findSameTool(frames, choice);
  // While the chosen frame exists, its id is surer than its address or position, which can change.
  const own = frames.filter(({ id }) => id === choice.frameId);
  if (own.length === 0) return match;
  return { ...match, tool: findSameTool(own, { ...choice, frame: undefined }).tool };
}

/** The tool that the user has chosen in a tab, followed across reloads. */
export function useSelection(tab: Tab, frames: readonly Frame[]): Selection {
  const panel = usePanel();
  const choice = useStore(panel.chosenTool(tab));
  const trusted = useStore(panel.services.sites.trusted);
  const [seen, setSeen] = useTabState(lastSeen, tab);
  const last = seen?.choice === choice ? seen?.tool : undefined;
  const match = useMemo(() => choice && find(frames, last ?? choice), [frames, choice, last]);
  const found = match?.tool;
  useLayoutEffect(() => {
    if (choice && found) setSeen({ choice, tool: found });
  }, [choice, found, setSeen]);

  if (found) return { tool: found, present: true, others: [] };
  if (!choice || !isTrusted(trusted, choice.origin)) return { present: false, others: [] };
  // Do not offer other frames during a reload: the chosen one may still be loading.
  const isLoading = frames.some(({ status, loading }) => status === 'connecting' || loading);
  return { tool: last, present: false, others: isLoading ? [] : match!.candidates };
}
