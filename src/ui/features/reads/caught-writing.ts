import type { CaughtReads } from '../../../core/calls/gate.ts';
import { toolKey, type Tool } from '../../../core/tools/tool.ts';
import { perPanel, type Panel } from '../../panel.ts';
import type { SettingsFormat } from '../../stored.ts';

export const CAUGHT_WRITING: SettingsFormat<{ tools: string[] }> = {
  key: 'caught-writing',
  version: 1,
  isSettings: true,
  initial: { tools: [] },
};

/** The reads that a trace has shown to write, by `toolKey`. */
export const caughtWriting = perPanel((panel) => panel.stored(CAUGHT_WRITING));

/** That list, as every pipeline of the panel shares it. */
export function caughtReads(panel: Panel): CaughtReads {
  const caught = caughtWriting(panel);
  const has = (key: string): boolean => caught.getState().tools.includes(key);
  const add = (key: string): void => {
    if (!has(key)) caught.setState(({ tools }) => ({ tools: [...tools, key] }));
  };
  let isLoaded = false;
  void caught.loaded.then(() => (isLoaded = true));
  // A change before the list has been read would replace it.
  return { has, add: (key) => (isLoaded ? add(key) : caught.loaded.then(() => add(key))) };
}

export function forgetCaught(panel: Panel, tool: Pick<Tool, 'origin' | 'name'>): void {
  caughtWriting(panel).setState(({ tools }) => ({
    tools: tools.filter((each) => each !== toolKey(tool)),
  }));
}
