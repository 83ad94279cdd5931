import { CHECK_LIMITS, type CheckProgress } from '../../../core/runs/check/options.ts';
import type { EffectLabel } from '../../../core/tools/effect.ts';
import { toolKey, type Tool } from '../../../core/tools/tool.ts';
import { onLeavingPage } from '../../leaving.ts';
import type { Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';
import { tabState, type TabState } from '../../tab-state.ts';
import { keptRuns, type CheckRun } from './results.ts';

export interface CheckState {
  /** The `toolKey` of the one tool to check. Without it, the whole page is checked. */
  only?: string;
  seed: number;
  /** The `approvalKey` of each write that the user has ticked. */
  ticked: readonly string[];
  /** The user has asked for a check, which has not started yet. */
  isRequested?: boolean;
  /** Present while a check runs. */
  running?: { stop: () => void; progress?: CheckProgress };
  /** The checks whose results are shown, the oldest first. Absent until the kept ones have loaded. */
  runs?: readonly CheckRun[];
  failure?: string;
}

export const checkStateOf: TabState<CheckState> = tabState<CheckState>({
  seed: CHECK_LIMITS.seed,
  ticked: [],
});

/** A tool that the check calls only with the user's approval. */
export interface Write {
  tool: Tool;
  effect: EffectLabel;
  /** It is marked as a read, but an earlier call seemed to write. */
  wasCaught: boolean;
  /** Its `approvalKey`. */
  key: string;
}

/** Brings back the results that an earlier panel had for this tab. */
export async function loadRuns(panel: Panel, tab: Tab): Promise<readonly CheckRun[]> {
  const state = checkStateOf(tab);
  const kept = await keptRuns(panel, tab);
  state.setState(({ runs }) => ({ runs: runs ?? kept }));
  return state.getState().runs!;
}

const watched = new WeakSet<Tab>();

/** An approval is for one page, so from now on the ticks and the question end when the tab leaves it. */
export function endApprovalsOnLeaving(tab: Tab): void {
  if (watched.has(tab)) return;
  watched.add(tab);
  const state = checkStateOf(tab);
  onLeavingPage(tab, () => {
    // A check's own calls may leave the page, which it then loads again.
    if (!state.getState().running) state.setState({ ticked: [], isRequested: false });
  });
}

/** An approval is for one effect, so it lapses if the tool comes back with another. */
export function approvalKey(tool: Tool, effect: EffectLabel): string {
  return `${effect} ${toolKey(tool)}`;
}

/** Shows the Check view, which checks this tool at once, or asks first if that takes a real write. */
export function requestCheck(panel: Panel, tab: Tab, tool: Tool): void {
  const state = checkStateOf(tab);
  if (!state.getState().running) state.setState({ only: toolKey(tool), isRequested: true });
  panel.place.setState({ view: 'check' });
}
