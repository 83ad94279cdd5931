import { groupBy } from '../../group-by.ts';
import { toolChanges } from '../drift/tool-changes.ts';
import type { FileTool } from '../../tools/tools-file.ts';
import { toolsOf, type LintedPage } from '../page.ts';
import type { PageReport, Rule } from '../rule.ts';
import { quote } from '../text/quote.ts';

export const contractDrift: Rule = {
  id: 'contract-drift',
  recommended: 'error',
  strict: 'error',
  finds:
    'With `--against`: what would break a caller of the saved contract. Additions, widenings and ' +
    'new wording are always `info`.',
  why: 'Saved prompts, evals and scripts still call the tools as they were.',
  fix: 'Undo a breaking change, or if it is meant, save the contract again.',
  checkPage(page, report) {
    if (!page.baseline) return;
    for (const [before, after] of pair(page.baseline.tools, toolsOf(page))) {
      const { name: tool, origin } = (after ?? before)!;
      if (!after) report({ tool, message: 'The tool was removed.' });
      else if (!before) report({ tool, origin, message: 'The tool is new.', harmless: true });
      else for (const change of toolChanges(before, after)) report({ tool, origin, ...change });
    }
    checkActions(page, report);
  },
};

/** Tools pair by name. The origin only decides between namesakes: dev servers change ports. */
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

function checkActions({ baseline, actions }: LintedPage, report: (r: PageReport) => void): void {
  if (!baseline?.actions || !actions) return;
  const [before, after] = [new Set(baseline.actions), new Set(actions)];
  for (const action of new Set([...before, ...after])) {
    const named = `The data-agent-action ${quote(action)}`;
    if (!after.has(action)) report({ message: `${named} was removed.` });
    if (!before.has(action)) report({ message: `${named} is new.`, harmless: true });
  }
}
