import type { Tool as McpTool } from '@modelcontextprotocol/server';
import { safeName } from '../../../core/agent/offer.ts';
import { groupBy } from '../../../core/base/group-by.ts';
import type { JsonObject } from '../../../core/base/json/value.ts';
import { CLIENTS, obstaclesTo } from '../../../core/tools/clients/profiles.ts';

export const PORTABLE_NAME_LENGTH = Math.min(
  ...CLIENTS.flatMap(({ limits }) => limits.longestName ?? []),
);

export function portableName(name: string): string {
  return safeName(name).slice(0, PORTABLE_NAME_LENGTH);
}

/** For each limit of a common client that some of these tools break, a line that names them. */
export function clientRefusals(tools: readonly McpTool[]): string[] {
  const refusals = CLIENTS.flatMap((client) =>
    tools.flatMap(({ name, inputSchema }) =>
      obstaclesTo({ name, description: '', inputSchema: inputSchema as JsonObject }, client).map(
        ({ why }) => ({ why, name, client: client.label }),
      ),
    ),
  );
  return Array.from(
    groupBy(refusals, ({ why }) => why),
    ([why, alike]) => {
      const listed = (field: 'client' | 'name', separator: string): string =>
        [...new Set(alike.map((each) => each[field]))].join(separator);
      return `${listed('client', ' or ')} ${why}: ${listed('name', ', ')}. Add --portable.`;
    },
  );
}
