import type { Frame } from '../host.ts';
import type { Tool } from '../tool.ts';
import { CLIENTS, obstaclesTo, obstacleToList, secondHand } from './profiles.ts';

/** Whether one kind of agent gets a tool. */
export interface Reach {
  agent: string;
  gets: boolean;
  /** Why it does not and what to change, or which agents of its kind do not. */
  note?: string;
}

export const MOVE_TO_DOCUMENT =
  'Register it with document.modelContext?.registerTool(tool, {signal}), and abort that signal to remove it.';

export const PAGE_SCRIPTS = 'page scripts';

/** Whether a frame's own `getTools()` lacks a tool. A polyfill may have passed it on later. */
export function isMissingInBrowser(tool: Tool, { tools }: Pick<Frame, 'tools'>): boolean {
  const isApart = ({ isPolyfillOnly, source }: Tool): boolean =>
    isPolyfillOnly === true || source === 'agent-tools';
  return isApart(tool) && tools.every((other) => other.name !== tool.name || isApart(other));
}

export function reachOf(tool: Tool, frames: readonly Frame[]): Reach[] {
  const frame = frames.find(({ id }) => id === tool.frameId) ?? { tools: [tool], api: 'on' };
  const holder = tool.source === 'agent-tools' ? 'window.__agentTools' : "the page's polyfill";
  const advice = frame.api === 'on' ? MOVE_TO_DOCUMENT : 'WebMCP is not on for this page.';
  const apart = isMissingInBrowser(tool, frame) ? `Only ${holder} has it. ${advice}` : undefined;
  const size = frames.reduce((sum, { tools }) => sum + tools.length, 0);
  const inBrowser = CLIENTS.filter(({ via }) => via === 'browser').map((client): Reach => {
    const obstacle = obstaclesTo(tool, client)[0] ?? obstacleToList(size, client);
    const note =
      apart ?? (obstacle && `It ${obstacle.why} (${secondHand(client)}). ${obstacle.fix}`);
    return { agent: client.label, gets: !note, note };
  });
  const refusing = CLIENTS.filter(
    (client) => client.via === 'mcp' && obstaclesTo(tool, client).length > 0,
  );
  const isInPage =
    tool.isPolyfillOnly === true || ['polyfill', 'agent-tools'].includes(tool.source);
  return [
    { agent: 'Chrome', gets: !apart, note: apart },
    ...inBrowser,
    {
      agent: 'MCP clients',
      gets: true,
      note:
        refusing[0] &&
        `It needs the bridge's --portable for ${refusing.map(({ label }) => label).join(', ')}.`,
    },
    {
      agent: PAGE_SCRIPTS,
      gets: isInPage,
      note: isInPage
        ? undefined
        : 'An agent that reads only a polyfill or __agentTools needs it registered there too.',
    },
  ];
}
