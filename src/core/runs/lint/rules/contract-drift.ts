import { routeToCompare } from '../../contract/contract.ts';
import { pathOf, withoutQueries } from '../../contract/paths.ts';
import { groupBy } from '../../../base/group-by.ts';
import type { FileTool, RoutePart, ToolsFile } from '../../../tools/tools-file.ts';
import { ListChanges } from '../drift/list-changes.ts';
import { toolChanges } from '../drift/tool-changes.ts';
import { toolsOf, type LintedPage } from '../page.ts';
import type { ReportGap, Rule } from '../rule.ts';

export const contractDrift: Rule = {
  id: 'contract-drift',
  recommended: 'error',
  strict: 'error',
  finds:
    'With a contract: what would break a caller, or make an agent less careful. Other additions, ' +
    'widenings and new wording are `info`, except with `--exact`.',
  why: 'Saved prompts, evals and scripts still call the tools as they were, and a lost hint is a lost safeguard.',
  fix: 'Undo the change, or if it is intended, save the contract again, as `lint --update` does.',
  checkPage(page, report, reportGap) {
    if (!page.baseline) return;
    const changes = new ListChanges(page.baseline, report, reportGap);
    const { tools, actions, removal } = partFor(page, page.baseline, reportGap);
    const unread = page.incomplete ? ', or is in a part of the page that was not read' : '';
    const ending = page.pending ? undefined : `${removal}${unread}.`;
    changes.tools(tools, toolsOf(page), ending);
    changes.end();
    if (!actions || page.pending) return;
    if (page.actions) changes.actions(actions, page.actions, ending);
    else if (actions.length > 0) {
      reportGap(
        "The contract's data-agent-action values were not compared, as no markup was read.",
      );
    }
  },
};

/** A page is compared with its own route. A module or a file has none, and stands for the whole app. */
function partFor(
  page: LintedPage,
  baseline: ToolsFile,
  reportGap: ReportGap,
): ToolsFile & { removal: string } {
  const url = page.frames[0]?.url ?? '';
  const isPage = /^https?:\/\//.test(url) || /^file:\/\/(?!.*\.[cm]?[jt]s$)/.test(url);
  // A page does not say who is signed in, so it is compared with the role that it fits best.
  const routes = baseline.roles ? Object.values(baseline.roles).flat() : baseline.routes;
  if (!routes || !isPage) return { ...baseline, removal: 'was removed' };
  const route = routeToCompare(routes, url, toolsOf(page));
  // One page cannot show whether a tool has moved to another.
  if (route)
    return { ...route, removal: routes.length > 1 ? 'is no longer on this route' : 'was removed' };
  reportGap(
    `The contract has no route ${withoutQueries(pathOf(url))}, so this page's tools were compared by name, ` +
      'and none can be reported as missing.',
  );
  return { tools: closestVersions(routes, toolsOf(page)), removal: 'was removed' };
}

/** For each tool, the saved tool of its name from which it differs least. */
function closestVersions(routes: readonly RoutePart[], tools: readonly FileTool[]): FileTool[] {
  const saved = groupBy(new Set(routes.flatMap((route) => route.tools)), ({ name }) => name);
  return tools.flatMap((tool) => {
    const versions = saved.get(tool.name) ?? [];
    if (versions.length < 2) return versions;
    const distances = versions.map((version) =>
      toolChanges(version, tool).reduce((sum, { harmless }) => sum + (harmless ? 1 : 1000), 0),
    );
    return versions[distances.indexOf(Math.min(...distances))]!;
  });
}
