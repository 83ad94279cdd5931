import { messageOf } from '../../../core/base/errors.ts';
import { isJsonObject } from '../../../core/base/json/value.ts';
import { LIMITS } from '../../../core/base/limits.ts';
import { isExcludedPage, isExcludedTool } from '../../../core/runs/exclude.ts';
import { enterRoute, visitRoutes } from '../../../core/runs/map/visit.ts';
import {
  formProspect,
  toolRequestsIn,
  type Prospect,
  type ToolRequest,
} from '../../../core/runs/suggest/candidates.ts';
import { effectLabel, mayBeIrreversible } from '../../../core/tools/effect.ts';
import type { Gap } from '../../../core/tools/gaps.ts';
import { listTools } from '../../../core/tools/host.ts';
import { routeLabel, type Route } from '../../../core/tools/route.ts';
import { inputsFor } from '../../../core/tools/schema/given-inputs.ts';
import { SCHEMA_JOBS } from '../../../core/tools/schema/jobs.ts';
import { argumentsSchema, type Tool } from '../../../core/tools/tool.ts';
import type { Config } from '../../../core/runs/config/config.ts';
import { timeLimited } from '../../deadline.ts';
import type { SessionApp } from '../../open-app.ts';
import type { Session } from '../../session.ts';
import { readForms, withRequest } from './page-forms.ts';

export interface SurveyOptions extends Pick<Config, 'exclude' | 'inputs'> {
  allowIrreversible?: boolean;
  signal?: AbortSignal;
}

/** Where a copy of a page starts, and what takes it the rest of the way to its route. */
interface Way {
  url: string;
  enter: (copy: Session) => Promise<unknown>;
}

const CALL_MS = 5000;

/** Learns what an app's forms send, and what its tools do. It only rehearses, so the server gets no write. */
export class Survey {
  readonly prospects: Prospect[] = [];
  readonly sent: ToolRequest[] = [];
  readonly toolNames = new Set<string>();
  readonly gaps: Gap[] = [];
  readonly #options: SurveyOptions;
  readonly #triedForms = new Set<string>();
  readonly #triedTools = new Set<string>();

  constructor(options: SurveyOptions) {
    this.#options = options;
  }

  /** The tools are rehearsed only if there is something to compare them with, which `hasOthers` also says. */
  async app(
    app: SessionApp,
    url: string,
    given: readonly Route[],
    hasOthers: boolean,
  ): Promise<void> {
    const routes = given.filter(
      ({ path }) => !isExcludedPage(new URL(path, url).href, this.#options.exclude),
    );
    const each = async (
      all: readonly Route[],
      work: (session: Session, route: Route, way: Way) => Promise<void>,
    ): Promise<void> => {
      // One at a time, so that the same app gives the same list.
      for (const route of all) {
        const rehearsed = {
          ...route,
          after: route.after?.map((step) => ({ ...step, guarded: true })),
        };
        const [visit] = await visitRoutes(app, [rehearsed], (tab) =>
          work(tab.session, route, {
            url: new URL(route.path, url).href,
            enter: (copy) => enterRoute(tab.in(copy), rehearsed),
          }),
        );
        this.#options.signal?.throwIfAborted();
        if ('failure' in visit!)
          this.gaps.push({
            message: `The route ${routeLabel(route)} was not read. ${visit.failure}`,
          });
      }
    };
    const withTools: Route[] = [];
    await each(routes, async (session, route, way) => {
      const known = this.toolNames.size;
      await this.forms(session, routeLabel(route), way);
      if (this.toolNames.size > known) withTools.push(route);
    });
    if (hasOthers || this.hasRequestsToCompare)
      await each(withTools, (session, _, way) => this.tools(session, way));
  }

  get hasRequestsToCompare(): boolean {
    return this.prospects.some(({ request, coveredBy }) => request && !coveredBy);
  }

  async forms(session: Session, route: string, way?: Way): Promise<void> {
    const { url } = session.host.frames()[0]!;
    const { readRequests } = session.options;
    for (const { name } of listTools(session.host.frames())) this.toolNames.add(name);
    for (const form of await readForms(session)) {
      const prospect = formProspect(form, url, route, readRequests);
      if (!prospect) continue;
      const key = JSON.stringify([
        form.label,
        form.controls.map(({ name, label }) => [name, label]),
      ]);
      if (form.request ?? form.toolName) this.prospects.push(prospect);
      else if (!this.#triedForms.has(key)) {
        this.#triedForms.add(key);
        const sent = await this.#inCopy(
          session,
          way,
          `The form ${prospect.draft.name} on ${route}`,
          (copy) => withRequest(copy, form, this.#options.signal),
        );
        this.prospects.push(...[formProspect(sent ?? form, url, route, readRequests) ?? []].flat());
      }
    }
  }

  async tools(session: Session, way?: Way): Promise<void> {
    const { exclude, allowIrreversible } = this.#options;
    for (const tool of listTools(session.host.frames())) {
      const { name } = tool;
      if (this.#triedTools.has(name) || tool.form) continue;
      this.#triedTools.add(name);
      const reason = isExcludedTool(name, exclude)
        ? 'it is excluded'
        : mayBeIrreversible(effectLabel(tool)) &&
          !allowIrreversible &&
          'it is irreversible, so it needs --allow-irreversible';
      if (reason)
        this.gaps.push({
          message: `What ${name} covers is not known: ${reason}.`,
          tool: name,
          intended: true,
        });
      else await this.#inCopy(session, way, name, (copy) => this.#rehearse(copy, tool));
    }
  }

  async #rehearse(copy: Session, tool: Tool): Promise<void> {
    const { name } = tool;
    const sample = await timeLimited(SCHEMA_JOBS, LIMITS.validationMs).sample(
      argumentsSchema(tool),
    );
    const args = {
      ...(isJsonObject(sample) && sample),
      ...inputsFor(this.#options.inputs, name)[0],
    };
    const settings = {
      rehearse: true,
      isLast: true,
      settle: true,
      limitWaiting: true,
      timeout: CALL_MS,
    };
    const { trace, outcome } = await copy.callTool(name, args, {
      ...settings,
      origin: tool.origin,
      signal: this.#options.signal,
    });
    const requests = toolRequestsIn(name, trace?.requests);
    this.sent.push(...requests);
    if (requests.length === 0 && outcome !== 'ok')
      this.gaps.push({
        message: `What ${name} covers is not known: its rehearsal ended as "${outcome}", with no request.`,
        tool: name,
        intended: true,
      });
  }

  async #inCopy<T>(
    session: Session,
    way: Way | undefined,
    subject: string,
    work: (copy: Session) => Promise<T>,
  ): Promise<T | undefined> {
    const { signal } = this.#options;
    let copy: Session | undefined;
    try {
      copy = await session.fork({
        url: way?.url ?? session.host.frames()[0]!.url,
        isolated: 'copy',
        signal,
      });
      await way?.enter(copy);
      return await work(copy);
    } catch (error) {
      signal?.throwIfAborted();
      this.gaps.push({
        message: `${subject} was not rehearsed, so its request is not known. ${messageOf(error)}`,
      });
      return undefined;
    } finally {
      await copy?.close();
    }
  }
}
