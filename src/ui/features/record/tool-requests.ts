import type { ToolRequest } from '../../../core/runs/suggest/candidates.ts';
import { tabState } from '../../tab-state.ts';

/** What a tab's tools sent in its latest check. */
export const toolRequestsOf = tabState<readonly ToolRequest[]>([]);
