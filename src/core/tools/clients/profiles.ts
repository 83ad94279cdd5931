import { REFUSED_AT_TOP } from '../schema/portable.ts';
import { subschemas } from '../schema/walk.ts';
import { argumentsSchema, type Tool, type ToolDescriptor } from '../tool.ts';
import chatgpt from './chatgpt.json';
import claudeCode from './claude-code.json';
import claudeDesktop from './claude-desktop.json';
import cursor from './cursor.json';
import vscode from './vscode.json';

/** What is known of one agent's limits. None of it can be tried here, so each names its source. */
export interface ClientProfile {
  id: string;
  label: string;
  /** `browser` reads the page itself, and `mcp` reads it through the bridge. */
  via: string;
  source: string;
  date: string;
  limits: {
    noForms?: boolean;
    noFrames?: boolean;
    /** Its `document.modelContext` is a frozen object with no other method. */
    onlyRegisterTool?: boolean;
    /** The most tools that were reported to work, and the fewest that made it drop them all. */
    tools?: { worked: number; failed: number };
    namePattern?: string;
    /** This leaves room for the name that the user gave the server, which counts too. */
    longestName?: number;
    parameterPattern?: string;
    needsItems?: boolean;
    noRootUnion?: boolean;
  };
}

export const CLIENTS: readonly ClientProfile[] = [
  chatgpt,
  claudeDesktop,
  claudeCode,
  cursor,
  vscode,
];
export const CLIENT_IDS: readonly string[] = CLIENTS.map(({ id }) => id);

/** Why a client does not get a tool, in words that follow the client's name, and what to change. */
export interface Obstacle {
  why: string;
  fix: string;
}

const PORTABLE = 'Add --portable to the bridge.';

export function obstaclesTo(
  tool: ToolDescriptor & Partial<Pick<Tool, 'source' | 'frame'>>,
  { limits }: ClientProfile,
): Obstacle[] {
  const {
    noForms,
    noFrames,
    namePattern,
    longestName = Infinity,
    parameterPattern,
    needsItems,
    noRootUnion,
  } = limits;
  const schema = argumentsSchema(tool);
  const lacksItems = (): boolean =>
    subschemas(schema).some(
      ({ schema: { type, items } }) => [type].flat().includes('array') && items === undefined,
    );
  const hasOddParameter = (pattern: RegExp): boolean =>
    Object.keys(schema.properties ?? {}).some((name) => !pattern.test(name));
  const checks: [unknown, string, string][] = [
    [
      noForms && tool.source === 'declarative',
      'finds no forms',
      'Register a tool that fills in the form, with registerTool.',
    ],
    [noFrames && tool.frame, 'finds no tools in frames', 'Register it in the top page.'],
    [
      namePattern && !new RegExp(namePattern).test(tool.name),
      'refuses every tool if one name has a dot, or more than 64 characters',
      PORTABLE,
    ],
    [
      tool.name.length > longestName,
      "refuses a name that has more than 60 characters together with the server's",
      PORTABLE,
    ],
    [
      parameterPattern && hasOddParameter(new RegExp(parameterPattern)),
      'drops a tool that has a parameter with a name such as user[email]',
      PORTABLE,
    ],
    [needsItems && lacksItems(), 'refuses an array without "items"', PORTABLE],
    [
      noRootUnion && Object.keys(schema).some((keyword) => REFUSED_AT_TOP.has(keyword)),
      'refuses a union at the root of a schema',
      PORTABLE,
    ],
  ];
  return checks.flatMap(([applies, why, fix]) => (applies ? { why, fix } : []));
}

/** For a list so long that the client may drop all of it. */
export function obstacleToList(
  size: number,
  { limits: { tools } }: ClientProfile,
): Obstacle | undefined {
  if (!tools || size < tools.failed) return undefined;
  return {
    why: `has dropped every tool of a page that had ${tools.failed}, and this has ${size}`,
    fix: `About ${tools.worked} have worked: register each tool only where it applies.`,
  };
}

export function secondHand({ date }: ClientProfile): string {
  return `second-hand, from ${date}`;
}
