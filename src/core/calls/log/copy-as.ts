import { commandLine } from '../../base/shell.ts';
import { withPasswords } from '../../secrets/arguments.ts';
import type { Json } from '../../base/json/value.ts';
import type { ToolSource } from '../../tools/tool.ts';
import type { LogEntry } from './entry.ts';
import { jsonEscape } from '../../base/text.ts';

type Call = Pick<LogEntry, 'tool' | 'args'> & { passwords?: { pointer: string }[] };

/** Pasted as they are, these could end a terminal's paste mode, or hide text from its reader. */
const HIDDEN = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

const throughBrowser = (name: string): string[] => [
  'const tools = await document.modelContext.getTools();',
  `const tool = tools.find((tool) => tool.name === ${name} && (tool.source ?? tool.window) === window);`,
  '// Up to Chrome 154, executeTool converts its input to text.',
  'Object.defineProperty(args, Symbol.toPrimitive, { value: () => JSON.stringify(args) });',
  'await document.modelContext.executeTool(tool, args);',
];

const SNIPPETS: Record<ToolSource, (name: string) => string[]> = {
  imperative: throughBrowser,
  declarative: throughBrowser,
  polyfill: (name) => [
    'const context = document.modelContext ?? navigator.modelContext;',
    `const tool = (await context.getTools()).find((tool) => tool.name === ${name});`,
    'await context.executeTool(tool, JSON.stringify(args));',
  ],
  'agent-tools': (name) => [
    `const [tools, name] = [window.__agentTools, ${name}];`,
    'const tool = tools.get?.(name) ?? Object.values(tools).find((t) => t.name === name) ?? tools[name];',
    'await (tools.callTool ? tools.callTool(name, args) : (tool.handler ?? tool.execute)(args));',
  ],
};

/** A `toolscope call` for the user's shell. */
export function asCommand(
  entry: Call & Pick<LogEntry, 'url' | 'origin'>,
  flags: string[] = [],
): string {
  const { origin, tool } = entry;
  // The login in an address has been masked, and would not work.
  const url = entry.url.replace(/^(\w+:\/\/)[^/?#]*@/, '$1');
  const isOwnPage = url.startsWith(`${origin}/`) || !origin.startsWith('http');
  const operands = [url || origin, tool, toJson(argumentsOf(entry))];
  const words = [
    'toolscope',
    'call',
    ...flags,
    ...(isOwnPage ? [] : ['--trust', origin]),
    ...(operands.some((operand) => operand.startsWith('-')) ? ['--'] : []),
    ...operands,
  ];
  return commandLine(words.map((word) => word.replace(HIDDEN, '')));
}

/** The value of an `--after` flag. */
export function asEarlierCall(entry: Call): string {
  return `${entry.tool} ${toJson(argumentsOf(entry))}`;
}

/** The call for the console of the frame that has the tool. */
export function asJavaScript(entry: LogEntry): string {
  const lines = SNIPPETS[entry.source](toJson(entry.tool));
  return [`const args = ${toLiteral(argumentsOf(entry))};`, ...lines].join('\n');
}

function argumentsOf({ args, passwords = [] }: Call): Json {
  return withPasswords(
    args,
    passwords.map(({ pointer }) => ({ pointer, value: '<password>' })),
  );
}

function toJson(value: Json, indent = 0): string {
  return JSON.stringify(value, null, indent).replace(HIDDEN, (char) =>
    char === '\n' ? char : jsonEscape(char),
  );
}

function toLiteral(value: Json): string {
  const json = toJson(value, 2);
  // In a literal, that name would set the prototype.
  return json.includes('"__proto__":') ? `JSON.parse(${toJson(toJson(value))})` : json;
}
