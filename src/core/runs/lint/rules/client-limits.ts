import {
  CLIENTS,
  obstaclesTo,
  obstacleToList,
  secondHand,
  type Obstacle,
} from '../../../tools/clients/profiles.ts';
import { toolsOf } from '../page.ts';
import type { Rule } from '../rule.ts';

export const clientLimits: Rule = {
  id: 'client-limits',
  recommended: 'warning',
  strict: 'error',
  finds:
    'With `--client`, or `clients` in the config: a tool that this client is reported not to get.',
  why: 'The page is not told, and the tool works in Chrome all the same.',
  fix: 'Follow the message. These limits are second-hand, so try the client too.',
  checkPage(page, report) {
    const tools = toolsOf(page);
    for (const client of CLIENTS.filter(({ id }) => page.clients?.includes(id))) {
      const say = ({ why, fix }: Obstacle): string =>
        `${client.label} ${why} (${secondHand(client)}). ${fix}`;
      const tooMany = obstacleToList(tools.length, client);
      if (tooMany) report({ message: say(tooMany) });
      for (const tool of tools) {
        const obstacles = obstaclesTo(tool, client);
        const { bareLoad } = page;
        const isInBrowser = !tool.isPolyfillOnly && tool.source !== 'agent-tools';
        if (
          client.limits.onlyRegisterTool &&
          bareLoad &&
          obstacles.length === 0 &&
          isInBrowser &&
          !bareLoad.tools.includes(tool.name)
        ) {
          const error = bareLoad.errors[0] ? ` The page threw: ${bareLoad.errors[0]}` : '';
          obstacles.push({
            why: 'has a modelContext with only registerTool, and the page does not register this tool with one',
            fix: `Call its other methods with "?.", and do not change it.${error}`,
          });
        }
        for (const obstacle of obstacles)
          report({ tool: tool.name, origin: tool.origin, message: say(obstacle) });
      }
    }
  },
};
