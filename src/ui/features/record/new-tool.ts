import { createStore } from 'zustand';
import { perPanel, type Panel } from '../../panel.ts';

/** Whether the Tools tab shows the recorder in the place of its list. The recorder itself loads only then. */
export const showsNewTool = perPanel(() => createStore(() => false));

export function openNewTool(panel: Panel): void {
  showsNewTool(panel).setState(true, true);
  panel.place.setState({ view: 'tools' });
}
