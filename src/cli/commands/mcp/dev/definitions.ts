import type { Tool as McpTool } from '@modelcontextprotocol/server';
import type { JsonObject } from '../../../../core/base/json/value.ts';

const READS = { readOnlyHint: true, destructiveHint: false };
const LOADS = { readOnlyHint: false, destructiveHint: false };
const CALLS = { readOnlyHint: false, destructiveHint: true };

function takes(properties: JsonObject = {}, ...required: string[]): McpTool['inputSchema'] {
  return {
    type: 'object',
    properties,
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

const text = (description: string): JsonObject => ({ type: 'string', minLength: 1, description });

/** The tools that `--dev` adds, as a model reads of them. */
export const DEV_TOOLS = {
  toolscope_list_tools: {
    description:
      "Lists the page's WebMCP tools as they are now, each with its effect, its schema and the file that registers it. Says why if there are none.",
    inputSchema: takes({ name: text('Shows only this tool.') }),
    annotations: READS,
  },
  toolscope_call_tool: {
    description:
      "Calls one of the page's tools, even one that came after your list of tools was made. A failure gives the real error, its file and line, and what the page did.",
    inputSchema: takes(
      {
        name: text("The tool's name, from toolscope_list_tools."),
        arguments: {
          type: 'object',
          description: "The arguments that the tool's schema asks for.",
          additionalProperties: true,
        },
      },
      'name',
    ),
    annotations: CALLS,
  },
  toolscope_navigate: {
    description: 'Loads another route of the app, and says which tools and errors it has.',
    inputSchema: takes({ url: text('A path such as /cart, or a whole URL of the app.') }, 'url'),
    annotations: LOADS,
  },
  toolscope_reload: {
    description:
      'Loads the page or the module again, and says which tools and errors it has. Call it after each edit: until then, the old code may still answer.',
    inputSchema: takes(),
    annotations: LOADS,
  },
  toolscope_page_errors: {
    description:
      "Gives the page's uncaught errors, console errors, failed requests and build errors since it loaded, with files and lines. Says so if it has crashed.",
    inputSchema: takes(),
    annotations: READS,
  },
  toolscope_lint: {
    description:
      "Finds mistakes in the names, descriptions, schemas and forms of the page's tools, and says how to fix each. It calls no tool.",
    inputSchema: takes(),
    annotations: READS,
  },
  toolscope_check: {
    description:
      'Calls tools with made-up input, and finds those that throw, accept invalid input, hide a failure, or write although they claim to read. Without "tool" it only rehearses writes, so the server gets none.',
    inputSchema: takes({
      tool: text('Checks only this tool. A write is called many times, and needs approval.'),
      seed: { type: 'integer', minimum: 0, description: 'Another seed gives other input.' },
    }),
    annotations: CALLS,
  },
  toolscope_suggest: {
    description:
      'Lists the forms of the page that no tool covers yet, by comparing their requests with those of its tools in a rehearsal. With "name", gives the code of a draft for that one.',
    inputSchema: takes({ name: text('A name from the list, whose draft to give.') }),
    annotations: READS,
  },
} satisfies Record<string, Omit<McpTool, 'name'>>;

export type DevToolName = keyof typeof DEV_TOOLS;

export function isDevTool(name: string): name is DevToolName {
  return Object.hasOwn(DEV_TOOLS, name);
}
