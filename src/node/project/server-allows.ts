import { commandLine } from '../../core/base/shell.ts';
import { messageOf } from '../../core/base/errors.ts';
import { originOf, withoutQuery } from '../../core/base/sites.ts';
import { clip } from '../../core/base/text.ts';
import { describeHeld } from '../../core/calls/guard/outgoing.ts';
import { maskRequest } from '../../core/calls/mask-trace.ts';
import { mayBeRefusal } from '../../core/calls/refusal.ts';
import type { RealWrite } from '../../core/calls/trace/real-writes.ts';
import { judgeRequest } from '../../core/calls/trace/writes.ts';
import { serverAllows } from '../../core/runs/check/rules/sequences.ts';
import type { ToolHistory } from '../../core/runs/check/tool-history.ts';
import { isExcludedTool } from '../../core/runs/exclude.ts';
import type { RoleOutcome } from '../../core/runs/report/roles.ts';
import { shownArguments } from '../../core/secrets/shown-arguments.ts';
import type { JsonObject } from '../../core/base/json/value.ts';
import { effectLabel } from '../../core/tools/effect.ts';
import { realWritesOf, SessionCheck, type SessionCheckOptions } from '../session-check.ts';
import type { CheckFinding } from '../types.ts';
import { configuredApp, configuredUrl, withApp } from './app.ts';
import { checkRoutes } from './check-routes.ts';
import type { Project } from './project.ts';
import { RolePage, type Reply } from './send-as-role.ts';

type Outcome = RoleOutcome<CheckFinding> & { writes: RealWrite[] };

/** Enough inputs for a read to succeed once. */
const FEW_INPUTS = 5;

/** Sends, as each role, the request of each tool in its `mustNot`. The server must refuse it. */
export async function tryForbidden(
  project: Project,
  roles: readonly Project[],
  options: SessionCheckOptions,
): Promise<Outcome[]> {
  const named = [options.tool ?? []].flat();
  const isWanted = (name: string): boolean =>
    (named.length === 0 || named.includes(name)) && !isExcludedTool(name, options.exclude);
  const mustNotOf = ({ role, config }: Project): string[] =>
    (role && config.roles![role]!.mustNot) || [];
  const patterns = roles
    .flatMap(mustNotOf)
    .filter((pattern) => pattern.includes('*') || isWanted(pattern));
  if (patterns.length === 0 || options.rules?.[serverAllows.id] === 'off') return [];
  const tools = await rehearse(project, patterns, isWanted, options);

  const outcomes: Outcome[] = [];
  for (const own of roles) {
    const outcome: Outcome = { role: own.role, findings: [], gaps: [], writes: [] };
    const skip = (tool: string, why: string): void =>
      void outcome.gaps.push({
        message: project.masker.text(`It is not known whether the server refuses ${tool}: ${why}.`),
        tool,
        intended: true,
      });
    for (const pattern of mustNotOf(own).filter((each) => patterns.includes(each))) {
      if (!tools.some(({ tool }) => isExcludedTool(tool.name, [pattern])))
        skip(pattern, 'no role is offered it');
    }
    const sendable = tools
      .filter(({ tool }) => isExcludedTool(tool.name, mustNotOf(own)))
      .filter((history) => {
        const obstacle = whyNotSent(own, history, options);
        if (obstacle) skip(history.tool.name, obstacle);
        return !obstacle;
      });
    outcomes.push(outcome);
    if (sendable.length === 0 || options.signal?.aborted) continue;
    const url = configuredUrl(own);
    await own
      .withSession(
        url,
        ['page'],
        async (session) => {
          const page = await RolePage.load(session, url);
          for (const history of sendable) {
            const doubt = page.makes(history.request!)
              ? 'the page itself makes its request'
              : judge(own, history, await page.send(history.request!), options, outcome);
            if (doubt) skip(history.tool.name, doubt);
          }
        },
        { load: false },
      )
      .catch((error: unknown) => {
        outcome.gaps.push({
          message: project.masker.text(
            `The server was not asked for the tools in mustNot. ${messageOf(error)}`,
          ),
          unfinished: true,
        });
      });
  }
  return outcomes;
}

/** Learns each tool's request from a rehearsal, as a role that is offered it. */
async function rehearse(
  project: Project,
  patterns: string[],
  isWanted: (name: string) => boolean,
  options: SessionCheckOptions,
): Promise<ToolHistory[]> {
  const found = new Map<string, ToolHistory>();
  const only = ({ name }: { name: string }): boolean =>
    isExcludedTool(name, patterns) && isWanted(name) && !found.get(name)?.request;
  const rehearsing = { ...options, yes: false, tool: undefined, inputs: FEW_INPUTS, only };
  for (const role of Object.keys(project.config.roles!)) {
    const own = project.as(role);
    const target = await configuredApp(own);
    const isDone = patterns.every((pattern) => found.get(pattern)?.request);
    if (isDone || options.signal?.aborted || target.contract?.tools.some(only) === false) continue;
    const check = new SessionCheck(rehearsing);
    const routes = target.routes.filter(
      (route) =>
        !target.contract?.routes ||
        target.contract.routes.some(({ path, tools }) => path === route.path && tools.some(only)),
    );
    await withApp(own, { url: target.url }, (app) =>
      checkRoutes(check, app, { ...target, routes }, rehearsing),
    );
    for (const history of check.histories)
      if (only(history.tool)) found.set(history.tool.name, history);
  }
  return [...found.values()];
}

function isRead({ tool, request }: ToolHistory): boolean {
  return effectLabel(tool) === 'read' && !judgeRequest(describeHeld(request!));
}

function whyNotSent(
  project: Project,
  history: ToolHistory,
  options: SessionCheckOptions,
): string | undefined {
  const { tool, request, halt } = history;
  if (!request)
    return halt ? `it ${halt.message.replace(/\.$/, '')}` : 'its rehearsal made no request';
  const url = configuredUrl(project);
  const origins = [originOf(url), ...(project.optionsFor(url).trust ?? [])];
  if (!origins.includes(originOf(request.url)))
    return `its request goes to ${originOf(request.url)}, which is not in "trust"`;
  if (request.isOpaque || !['fetch', 'xhr'].includes(request.kind))
    return 'only the text of a fetch can be sent again';
  const sent = `${request.url} ${request.body ?? ''}`;
  if (project.masker.text(sent) !== sent)
    return 'its request has a secret of the other role in its address or body';
  if (isRead(history)) return undefined;
  const effect = effectLabel(tool) === 'read' ? 'write' : effectLabel(tool);
  const standing = realWritesOf(options).standing({
    tool: { ...tool, origin: originOf(request.url)! },
    effect,
    url,
  });
  return typeof standing === 'string' ? `it ${standing}` : undefined;
}

/** Adds the finding if the server took the request. Gives the reason if its answer proves nothing. */
function judge(
  { masker, role }: Project,
  history: ToolHistory,
  { status, body, lacked }: Reply,
  options: SessionCheckOptions,
  outcome: Outcome,
): string | undefined {
  const { tool, request, base = {} } = history;
  const args = shownArguments(tool, base, masker) as JsonObject;
  const { held: _held, ...described } = describeHeld(request!);
  const sent = maskRequest(masker.apart(), { ...described, status: status || undefined }, 'stored');
  const isSuccess = status >= 200 && status < 300;
  const isRefused = [401, 403].includes(status) || (isSuccess && mayBeRefusal(body));
  if (!isRefused && !isRead(history))
    outcome.writes.push({ tool: tool.name, args, requests: [sent] });
  if (isRefused)
    return lacked.length > 0
      ? `it may have refused only for want of the header ${lacked.join(', ')}`
      : undefined;
  if (!isSuccess)
    return status
      ? `it answered with status ${status}`
      : 'it answered with a redirect, or not at all';

  const flags = [...(options.repeatFlags ?? []), '--role', role!, '--tool', tool.name];
  const consent = [
    options.yes && '--yes',
    options.allowIrreversible && '--allow-irreversible',
  ].filter((flag) => typeof flag === 'string');
  const severity = options.rules?.[serverAllows.id] ?? serverAllows.severity;
  outcome.findings.push({
    rule: serverAllows.id,
    severity: severity as CheckFinding['severity'],
    tool: tool.name,
    message: 'The server accepts its request from a role that must not use it.',
    args,
    answer: clip(masker.apart().text(body), 300),
    requests: [sent],
    evidence: [`${sent.method} ${withoutQuery(sent.url)} got status ${status}`],
    repeat: commandLine(['toolscope', 'check', ...flags, ...consent]),
    fix: serverAllows.fix,
  });
  return undefined;
}
