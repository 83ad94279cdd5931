import { groupBy } from '../../group-by.ts';
import { toolChanges } from '../drift/tool-changes.ts';
import type { FileTool } from '../../tools/tools-file.ts';
import { toolsOf, type LintedPage } from '../page.ts';
import type { ReportGap, ReportOnPage, Rule } from '../rule.ts';
import { quote, shortList } from '../text/quote.ts';

export const contractDrift: Rule = {
  id: 'contract-drift',
  recommended: 'error',
  strict: 'error',
  finds:
    'With `--against`: what would break a caller of the saved contract. Additions, widenings and ' +
    'new wording are always `info`.',
  why: 'Saved prompts, evals and scripts still call the tools as they were.',
  fix: 'Undo a breaking change, or if it is intended, save the contract again.',
  checkPage(page, report, reportGap) {
    if (!page.baseline) return;
    for (const { message } of page.baseline.gaps ?? []) {
      reportGap(`The contract was saved from a page that was not read in full. ${message}`);
    }
    checkTools(page, report, reportGap);
    checkActions(page, report, reportGap);
  },
};

function checkTools(page: LintedPage, report: ReportOnPage, reportGap: ReportGap): void {
  const toolsByGap = new Map<string, string[]>();
  for (const [before, after] of pair(page.baseline!.tools, toolsOf(page))) {
    const { name: tool, origin } = (after ?? before)!;
    if (!before) report({ tool, origin, message: 'The tool is new.', harmless: true });
    else if (after) {
      for (const { uncompared, ...change } of toolChanges(before, after)) {
        if (!uncompared || !change.harmless) report({ tool, origin, ...change });
        if (uncompared && !toolsByGap.get(change.message)?.push(tool)) {
          toolsByGap.set(change.message, [tool]);
        }
      }
    } else if (!page.pending) report({ tool, message: `The tool ${describeRemoval(page)}` });
  }
  // One cause often affects every tool of a page, and makes one gap.
  for (const [message, tools] of toolsByGap)
    reportGap(`${shortList(tools.map(quote))}: ${message}`);
}

function describeRemoval({ incomplete }: LintedPage): string {
  return incomplete
    ? 'was removed, or is in a part of the page that was not read.'
    : 'was removed.';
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

function checkActions(page: LintedPage, report: ReportOnPage, reportGap: ReportGap): void {
  const saved = page.baseline!.actions;
  if (!saved || page.pending) return;
  if (!page.actions) {
    if (saved.length === 0) return;
    reportGap("The contract's data-agent-action values were not compared, as no markup was read.");
    return;
  }
  const [before, after] = [new Set(saved), new Set(page.actions)];
  for (const action of new Set([...before, ...after])) {
    const named = `The data-agent-action ${quote(action)}`;
    if (!after.has(action)) report({ message: `${named} ${describeRemoval(page)}` });
    if (!before.has(action)) report({ message: `${named} is new.`, harmless: true });
  }
}
