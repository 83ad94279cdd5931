import { CHECK_LIMITS, type CheckProgress } from '../../../core/check/options.ts';
import type { CheckReport } from '../../../core/check/report.ts';
import type { EffectLabel } from '../../../core/tools/effect.ts';
import { toolKey, type Tool } from '../../../core/tools/tool.ts';
import type { Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';
import { tabState, type TabState } from '../../tab-state.ts';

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
  /** What the latest check has found so far, and on which page. */
  latest?: { report: CheckReport; url: string };
  failure?: string;
}

export const checkStateOf: TabState<CheckState> = tabState<CheckState>({
  seed: CHECK_LIMITS.seed,
  ticked: [],
});

/** An approval is for one effect, so it lapses if the tool comes back with another. */
export function approvalKey(tool: Tool, effect: EffectLabel): string {
  return `${effect} ${toolKey(tool)}`;
}

/** Shows the Check view, which checks this tool at once if it is a read, and else asks first. */
export function requestCheck(panel: Panel, tab: Tab, tool: Tool): void {
  const state = checkStateOf(tab);
  if (!state.getState().running) state.setState({ only: toolKey(tool), isRequested: true });
  panel.place.setState({ view: 'check' });
}
