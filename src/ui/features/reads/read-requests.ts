import type { Tool } from '../../../core/tools/tool.ts';
import { perPanel, type Panel } from '../../panel.ts';
import type { SettingsFormat } from '../../stored.ts';
import { caughtWriting, forgetCaught } from './caught-writing.ts';

export const READ_REQUESTS: SettingsFormat<{ sites: Record<string, string[]> }> = {
  key: 'read-requests',
  version: 1,
  isSettings: true,
  initial: { sites: {} },
};

/** By origin, the requests that the user knows to be reads, as lines of the config's `readRequests`. */
export const readRequestsOf = perPanel((panel) => panel.stored(READ_REQUESTS));

/** Resolves once the gate and the guard know what the user has told them. */
export function guardSettingsLoaded(panel: Panel): Promise<unknown> {
  return Promise.all([readRequestsOf(panel).loaded, caughtWriting(panel).loaded]);
}

/** The tool was caught for these requests, so it counts as a read again. */
export function allowReads(
  panel: Panel,
  tool: Pick<Tool, 'origin' | 'name'>,
  lines: readonly string[],
): void {
  readRequestsOf(panel).setState(({ sites }) => ({
    sites: { ...sites, [tool.origin]: [...new Set([...(sites[tool.origin] ?? []), ...lines])] },
  }));
  forgetCaught(panel, tool);
}

export function withdrawRead(panel: Panel, origin: string, line: string): void {
  readRequestsOf(panel).setState(({ sites: { [origin]: lines = [], ...others } }) => {
    const kept = lines.filter((each) => each !== line);
    return { sites: kept.length > 0 ? { ...others, [origin]: kept } : others };
  });
}
