import { groupBy } from '../../base/group-by.ts';
import { isAnalytics } from '../../calls/guard/judge.ts';
import { methodOf } from '../../calls/guard/outgoing.ts';
import type { Masker } from '../../secrets/masker.ts';
import type { Outgoing } from '../../tools/guarding.ts';
import type { Exchange, PageForm } from '../../tools/recording.ts';
import type { TracedRequest } from '../../tools/trace.ts';
import { pathOf, shapeOf, withoutQueries } from '../contract/paths.ts';
import type { Draft } from './draft.ts';
import { draftForm, draftRequests, hasPassword } from './draft-task.ts';
import type { HarTask } from './har.ts';
import { hasShape, isWrite, shapeOfRequest } from './request.ts';
import { isLogin } from './task.ts';

/** Something that a user can do in the app, as `toolscope suggest --json` lists it. */
export interface Candidate {
  kind: 'form' | 'request';
  name: string;
  route: string;
  method?: string;
  url?: string;
  /** The tool that does it already. */
  coveredBy?: string;
}

/** A candidate, before it is compared with the tools. */
export interface Prospect extends Pick<Candidate, 'kind' | 'route' | 'coveredBy'> {
  draft: Draft;
  request?: Exchange;
  times: number;
}

/** A request that a tool was seen to make. */
export interface ToolRequest {
  tool: string;
  request: Outgoing;
}

/** A write reads its list again afterwards, which does not make it the tool for that list. */
export function toolRequestsIn(tool: string, traced: readonly TracedRequest[] = []): ToolRequest[] {
  const requests = traced
    .filter(
      ({ url, background, polls, unsure }) => URL.canParse(url) && !background && !polls && !unsure,
    )
    .map(({ kind, method, url, requestBody: body }) => ({ kind, method, url, body, headers: {} }));
  const writes = requests.filter((request) => isWrite(request) && !isAnalytics(request));
  return (writes.length > 0 ? writes : requests).map((request) => ({ tool, request }));
}

/** Nothing for a login, or for a form that has nothing to fill in or send. */
export function formProspect(
  form: PageForm,
  page: string,
  route: string,
  readRequests?: readonly string[],
): Prospect | undefined {
  const { request, toolName, controls } = form;
  const hasFields = controls.some(({ type }) => type !== 'hidden');
  if (
    hasPassword(form) ||
    (request && isLogin(request)) ||
    (!hasFields && request?.method !== 'POST')
  )
    return undefined;
  const { draft } = request
    ? draftRequests([request], [request], readRequests)
    : draftForm(form, page);
  return {
    kind: 'form',
    route,
    request,
    times: 1,
    coveredBy: toolName,
    draft: { ...draft, name: toolName ?? draft.name },
  };
}

export function harProspect(
  { request, earlier, times }: HarTask,
  readRequests?: readonly string[],
): Prospect {
  const { draft } = draftRequests([...earlier, request], [request], readRequests);
  return {
    kind: 'request',
    route: shapeOf(withoutQueries(pathOf(request.page))),
    request,
    times,
    draft,
  };
}

/** One candidate for each task, with those first that no tool covers and that do the most. */
export function rankCandidates(
  prospects: readonly Prospect[],
  sent: readonly ToolRequest[],
  takenNames: readonly string[],
  masker: Masker,
): (Candidate & { draft: Draft })[] {
  const tasks = groupBy(prospects, ({ request, draft }) =>
    request
      ? shapeOfRequest(request)
      : `${draft.name} ${draft.parameters.map(({ name }) => name).join()}`,
  );
  const merged = Array.from(tasks, ([shape, alike]) => ({
    ...alike[0]!,
    times: alike.reduce((sum, { times }) => sum + times, 0),
    coveredBy:
      alike.find(({ coveredBy }) => coveredBy)?.coveredBy ??
      (alike[0]!.request && sent.find(({ request }) => hasShape(request, shape))?.tool),
  }));
  const worthOf = ({ draft, times, coveredBy }: Prospect): number =>
    coveredBy
      ? -1
      : Number(draft.effect !== 'read') * 10 +
        Math.min(5, draft.parameters.length) +
        Math.min(4, Math.log2(times));
  // A file system may not tell capitals apart.
  const taken = new Set(takenNames.map((name) => name.toLowerCase()));
  return merged
    .sort((a, b) => worthOf(b) - worthOf(a))
    .map(({ kind, route, request, coveredBy, draft }) => {
      let { name } = draft;
      for (let number = 2; !coveredBy && taken.has(name); number++)
        name = `${draft.name}_${number}`;
      taken.add(name);
      const url = request && new URL(request.url).origin + shapeOf(new URL(request.url).pathname);
      const candidate = masker.value({
        kind,
        name,
        route,
        method: request && methodOf(request),
        url,
        coveredBy,
      });
      return { ...candidate, draft: { ...draft, name } };
    });
}

/** A candidate as a list or a report has it. */
export function withoutDraft({
  draft: _draft,
  ...candidate
}: Candidate & { draft: Draft }): Candidate {
  return candidate;
}

/** "POST /api/tickets", or what is known instead. */
export function describeCandidate({ kind, method, url, route }: Candidate): string {
  const request = url && `${method} ${url.replace(/^\w+:\/\/[^/]+/, '')}`;
  return [kind === 'form' && 'A form', request, `on ${route}`].filter(Boolean).join(', ');
}
