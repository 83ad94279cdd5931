import { safeName } from '../../../core/agent/offer.ts';
import { PORTABLE_PARAMETER, REFUSED_AT_TOP } from '../../../core/tools/schema/portable.ts';
import { subschemas } from '../../../core/tools/schema/walk.ts';
import type { JsonObject } from '../../../core/base/json/value.ts';
import type { Tool as McpTool } from '@modelcontextprotocol/server';

/** Cursor allows 60 characters, and the name that the user gave the server counts too. */
export const PORTABLE_NAME_LENGTH = 40;

export function portableName(name: string): string {
  return safeName(name).slice(0, PORTABLE_NAME_LENGTH);
}

interface ClientRule {
  refuses: (name: string, schema: JsonObject) => boolean;
  words: string;
}

const CLIENT_RULES: ClientRule[] = [
  {
    refuses: (name) => !/^[\w-]{1,64}$/.test(name),
    words: 'Claude Desktop refuses every tool if one name has a dot, or more than 64 characters',
  },
  {
    refuses: (name) => name.length > PORTABLE_NAME_LENGTH,
    words: "Cursor refuses a name that has more than 60 characters together with the server's",
  },
  {
    refuses: (_, schema) =>
      subschemas(schema).some(
        ({ schema: { type, items } }) => [type].flat().includes('array') && items === undefined,
      ),
    words: 'VS Code refuses an array without "items"',
  },
  {
    refuses: (_, { properties }) =>
      Object.keys(properties ?? {}).some((name) => !PORTABLE_PARAMETER.test(name)),
    words: 'Claude Code drops a tool that has a parameter with a name such as user[email]',
  },
  {
    refuses: (_, schema) => Object.keys(schema).some((keyword) => REFUSED_AT_TOP.has(keyword)),
    words: "Clients on Anthropic's or OpenAI's API refuse a union at the root of a schema",
  },
];

/** For each rule of a common client that some of these tools break, a line that names them. */
export function clientRefusals(tools: readonly McpTool[]): string[] {
  return CLIENT_RULES.flatMap(({ refuses, words }) => {
    const names = tools
      .filter(({ name, inputSchema }) => refuses(name, inputSchema as JsonObject))
      .map(({ name }) => name);
    return names.length > 0 ? `${words}: ${names.join(', ')}. Add --portable.` : [];
  });
}
