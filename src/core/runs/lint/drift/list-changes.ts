import { groupBy } from '../../../base/group-by.ts';
import type { FileTool, ToolsFile } from '../../../tools/tools-file.ts';
import type { ReportGap, ReportOnPage } from '../rule.ts';
import { quote, shortList } from '../../../secrets/quote.ts';
import { newToolChange, toolChanges } from './tool-changes.ts';

/** Reports how lists of tools and of actions differ from saved ones. Call `end` when done. */
export class ListChanges {
  readonly #report: ReportOnPage;
  readonly #reportGap: ReportGap;
  readonly #toolsByGap = new Map<string, Set<string>>();

  constructor({ gaps = [] }: ToolsFile, report: ReportOnPage, reportGap: ReportGap) {
    this.#report = report;
    this.#reportGap = reportGap;
    for (const { message } of gaps) {
      reportGap(`The contract was saved from a page that was not read in full. ${message}`);
    }
  }

  /** `removal` ends the sentence about a tool that is missing. Without it, none is reported. */
  tools(saved: FileTool[], current: FileTool[], removal?: string, routes?: string[]): void {
    for (const [before, after] of pair(saved, current)) {
      const { name: tool, origin } = (after ?? before)!;
      if (!before) this.#report({ tool, origin, routes, ...newToolChange([after!]) });
      else if (after) this.#compare(before, after, routes);
      else if (removal) this.#report({ tool, routes, message: `The tool ${removal}` });
    }
  }

  actions(saved: readonly string[], current: readonly string[], removal?: string): void {
    const [before, after] = [new Set(saved), new Set(current)];
    for (const action of new Set([...before, ...after])) {
      const named = `The data-agent-action ${quote(action)}`;
      if (!after.has(action) && removal) this.#report({ message: `${named} ${removal}` });
      if (!before.has(action)) this.#report({ message: `${named} is new.`, harmless: true });
    }
  }

  /** One cause often affects every tool of a page, and makes one gap. */
  end(): void {
    for (const [message, tools] of this.#toolsByGap) {
      this.#reportGap(`${shortList([...tools].map(quote))}: ${message}`);
    }
  }

  #compare(before: FileTool, after: FileTool, routes?: string[]): void {
    const { name: tool, origin } = after;
    for (const { uncompared, ...change } of toolChanges(before, after)) {
      if (!uncompared || !change.harmless) this.#report({ tool, origin, routes, ...change });
      if (!uncompared) continue;
      const tools = this.#toolsByGap.get(change.message) ?? new Set();
      this.#toolsByGap.set(change.message, tools.add(tool));
    }
  }
}

/** Pairs tools by name. Dev servers change ports, so the origin only breaks a tie. */
function pair(saved: FileTool[], current: FileTool[]): [FileTool?, FileTool?][] {
  const pairs: [FileTool?, FileTool?][] = [];
  let [befores, afters] = [saved, current];
  const keys: ((tool: FileTool) => string)[] = [
    ({ origin, source, name }) => `${origin} ${source} ${name}`,
    ({ name }) => name,
  ];
  for (const keyOf of keys) {
    const waiting = groupBy(afters.toReversed(), keyOf);
    befores = befores.filter((before) => {
      const after = waiting.get(keyOf(before))?.pop();
      if (after) pairs.push([before, after]);
      return !after;
    });
    afters = [...waiting.values()].flat().reverse();
  }
  for (const before of befores) pairs.push([before, undefined]);
  for (const after of afters) pairs.push([undefined, after]);
  return pairs;
}
