import { Consent } from '../../agent/consent.ts';
import { isDebuggingTool } from '../../agent/offer.ts';
import type { CallRecord } from '../../calls/record.ts';
import { schemaHash } from '../../calls/schema-hash.ts';
import { isExcludedPage, isExcludedTool } from '../exclude.ts';
import { messageOf } from '../../base/errors.ts';
import { withoutQuery } from '../../base/sites.ts';
import { shortList } from '../../secrets/quote.ts';
import { gapsOf, lossOf, type Gap } from '../../tools/gaps.ts';
import { listTools } from '../../tools/host.ts';
import { toolKey, type Tool } from '../../tools/tool.ts';
import { abortAfter, until } from '../../tools/until.ts';
import { readAdvice, readLinesOf, requestEvidence } from '../../calls/trace/writes.ts';
import { CheckedPage, Halt, type PageToCheck } from './checked-page.ts';
import { asksServer } from './faults.ts';
import { ServerWatch } from './lost-server.ts';
import type { CheckOptions } from './options.ts';
import { PageCheck } from './page-check.ts';
import { reportOn, type CheckReport } from './report.ts';
import { ToolHistory } from './tool-history.ts';
import { inOrder } from './tool-order.ts';
import { ValueSources } from './value-sources.ts';

/** A tool that a copy of its page has not registered by then needs more than a load. */
const COPY_MS = 3000;

const WAITING_FORM = new Halt('is a form that waits for its user to submit it', 'intended');
const NOT_IN_COPY = new Halt(
  'is not approved as a write, and a new copy of the page, in which it would be rehearsed, does not have it',
  'intended',
);

/** The tools of a page that may be called, and those of them that are to be checked. */
interface Plan {
  tools: [Tool, ToolHistory][];
  subjects: ToolHistory[];
}

/** One run of `check`, over one page or several. A tool that several pages have is checked once. */
export class Check {
  readonly #options: CheckOptions;
  readonly #signal: AbortSignal;
  readonly #histories = new Map<string, ToolHistory>();
  readonly #values = new ValueSources();
  readonly #gaps: Gap[] = [];
  /** The names of the tools that calls brought to a page. */
  readonly #appeared = new Set<string>();
  #calls = 0;

  constructor(options: CheckOptions) {
    this.#options = options;
    this.#signal = options.signal ?? new AbortController().signal;
  }

  /** Checks the tools that the page has now. It resolves even if it is stopped. */
  async page(spec: PageToCheck): Promise<void> {
    const server = new ServerWatch();
    const { page, start } = this.#follow(spec, this.#options.consent, server);
    if (isExcludedPage(page.url, this.#options.exclude)) {
      const message = `${withoutQuery(page.url)} was skipped: it is excluded.`;
      return void this.#gaps.push({ message, intended: true });
    }
    await page.settled();
    this.#gaps.push(...gapsOf(page.frames));
    const { host } = spec.pipeline;
    const noteTools = (): void => {
      for (const { name } of listTools(host.frames())) this.#appeared.add(name);
    };
    const unsubscribe = host.subscribe(noteTools);
    try {
      const plan = this.#plan(page);
      const check = start(plan);
      const unapproved = await this.#checkForReal(check, page, plan.subjects);
      this.#gaps.push(...(await server.gaps(page)));
      await spec.pipeline.host.guard?.finish(this.#signal);
      // A write that a read put off has come by now, so its page may be loaded again.
      await check.confirm(plan.subjects);
      if (!this.#signal.aborted) this.#gaps.push(...lossOf(page.frames));
      if (page.currentUrl !== page.url) await page.restore();
      if (!page.hasUserLeft && !page.hasCrashed) await this.#checkInCopy(page, plan, unapproved);
    } catch (error) {
      // A page that could not be restored at the very end has lost no check.
      if (!this.#signal.aborted && !(error instanceof Halt)) throw error;
    } finally {
      unsubscribe();
    }
  }

  /** What has been learnt about each tool. */
  get histories(): ToolHistory[] {
    return [...this.#histories.values()];
  }

  /** Reports something that could not be checked, such as a route that did not load. */
  addGap(gap: Gap): void {
    this.#gaps.push(gap);
  }

  report(): CheckReport {
    const { histories } = this;
    const listed = new Set(histories.map(({ tool }) => tool.name));
    const appeared = [...this.#appeared].filter((name) => !listed.has(name));
    return reportOn({ histories, gaps: this.#gaps, appeared }, this.#options);
  }

  /** The guard has held a request that no call is known to have caused. */
  #noteBackground({ trace, origin }: CallRecord): void {
    for (const request of trace?.requests?.filter(({ background }) => background) ?? []) {
      const what = requestEvidence({
        ...request,
        url: withoutQuery(request.url),
        unsure: undefined,
      });
      const message = `While reads were being checked, the page tried to send ${what}. No call is known to have caused it. ${readAdvice(readLinesOf([request], origin))}`;
      this.#gaps.push({ message: message.trim(), intended: true });
    }
  }

  /** Gives a page, and the way to start calling its tools. */
  #follow(
    spec: PageToCheck,
    consent: Consent,
    server?: ServerWatch,
  ): { page: CheckedPage; start: (plan: Plan) => PageCheck } {
    let check: PageCheck | undefined;
    const page = new CheckedPage(spec, this.#signal, {
      policy: consent.policy,
      onRecord: (tool, args, record, isLate) => {
        if (server) this.#noteBackground(record);
        server?.note(tool, args, record);
        if (!isLate) return;
        if (record.rehearsed) this.#historyOf(tool).seen.note(record);
        else check?.caught(this.#historyOf(tool), args, record, []);
      },
    });
    const start = ({ tools, subjects }: Plan): PageCheck => {
      const onCall = ({ name }: Tool): void => {
        const done = subjects.filter(({ isFinished }) => isFinished).length;
        this.#options.onProgress?.({
          tool: name,
          done,
          total: subjects.length,
          calls: ++this.#calls,
        });
      };
      // What a copy makes is gone with it, so its ids must not reach another page.
      const values = server ? this.#values : this.#values.copy();
      return (check = new PageCheck(tools, {
        page,
        consent,
        values,
        options: this.#options,
        onCall,
      }));
    };
    return { page, start };
  }

  #plan(page: CheckedPage): Plan {
    const named = inOrder(listTools(page.frames)).map(
      (tool) => [this.#historyOf(tool), tool] as const,
    );
    const tools = [...new Map(named)].flatMap(([history, tool]): Plan['tools'] =>
      this.#isPassedOver(tool, history) ? [] : [[tool, history]],
    );
    const isDone = ({ isFinished, successes }: ToolHistory): boolean => isFinished && successes > 0;
    const subjects = tools.flatMap(([tool, history]) =>
      (this.#options.only?.(tool) ?? true) && !isDone(history) ? history : [],
    );
    for (const history of subjects) history.halt = undefined;
    return { tools, subjects };
  }

  /** Checks the reads and the approved writes. Gives the other writes. */
  async #checkForReal(
    check: PageCheck,
    page: CheckedPage,
    subjects: ToolHistory[],
  ): Promise<ToolHistory[]> {
    const isRead = (history: ToolHistory): boolean => check.trialsOf(history).caller.isRead;
    const announced = new Set<ToolHistory>();
    const unapproved = new Set<ToolHistory>();
    const approvedWrites = (): ToolHistory[] => {
      const writes = subjects.filter((history) => !isRead(history) && !history.halt);
      for (const history of writes) {
        const waits = history.tool.form?.autoSubmit === false && !page.spec.submitsForms;
        history.halt =
          check.trialsOf(history).caller.refusal() ?? (waits ? WAITING_FORM : undefined);
        if (history.halt && !page.spec.pipeline.caught.has(toolKey(history.tool)))
          unapproved.add(history);
      }
      const approved = writes.filter(({ halt }) => !halt);
      const names = approved
        .filter((history) => !announced.has(history))
        .map(({ tool }) => tool.name);
      for (const history of approved) announced.add(history);
      if (names.length > 0) this.#options.onWrites?.(names);
      return [...announced].filter(({ halt }) => !halt);
    };
    approvedWrites();
    if (subjects.some(({ halt }) => !halt || page.spec.openCopy)) await check.survey();
    await check.checkReads(subjects);
    const approved = approvedWrites();
    await check.checkWrites(
      subjects.filter((history) => approved.includes(history)),
      subjects,
    );
    return [...unapproved];
  }

  /** Rehearses the writes that were not approved, and gives every tool that asks a server its failures. */
  async #checkInCopy(original: CheckedPage, plan: Plan, unapproved: ToolHistory[]): Promise<void> {
    const { openCopy } = original.spec;
    const consent = new Consent({
      rehearse: true,
      allowIrreversible: this.#options.allowIrreversible,
    });
    const isAllowed = (history: ToolHistory): boolean => {
      const { tool } = history;
      const standing = consent.standing({
        tool,
        effect: original.spec.pipeline.labelOf(tool),
        url: original.url,
      });
      if (typeof standing === 'string' && openCopy && history.halt)
        history.halt = new Halt(this.#options.unapproved ?? standing, 'intended');
      return typeof standing !== 'string';
    };
    const rehearsed = unapproved.filter(isAllowed);
    const mayFail = (): ToolHistory[] =>
      plan.subjects.filter(
        (history) =>
          history.isFinished &&
          !history.isCaught &&
          !history.halt &&
          asksServer(history) &&
          isAllowed(history),
      );
    if (!openCopy || rehearsed.length + mayFail().length === 0) return;

    const copy = await openCopy().catch((error: unknown) => {
      this.#signal.throwIfAborted();
      const cause = `could not be rehearsed: ${messageOf(error).replace(/\.$/, '')}`;
      for (const history of rehearsed)
        history.halt = new Halt(`${history.halt!.message}, and ${cause}`, 'intended');
      const names = shortList(mayFail().map(({ tool }) => tool.name));
      if (names)
        this.#gaps.push({
          message: `A failure of the requests of ${names} ${cause}.`,
          intended: true,
        });
    });
    if (!copy) return;
    try {
      const { page, start } = this.#follow(copy, consent);
      const wanted = [...rehearsed, ...mayFail()];
      await until(
        copy.pipeline.host,
        () => wanted.every(({ tool }) => page.find(tool)),
        abortAfter(COPY_MS, this.#signal),
      );
      const tools = plan.tools.filter(([tool, { isCaught }]) => page.find(tool) && !isCaught);
      const isThere = (history: ToolHistory): boolean => tools.some(([, each]) => each === history);
      for (const history of rehearsed) {
        history.isRehearsed = isThere(history);
        history.halt = isThere(history) ? undefined : NOT_IN_COPY;
      }
      const check = start({ ...plan, tools });
      const reads = plan.subjects.filter(
        (history) => isThere(history) && !history.halt && check.trialsOf(history).caller.isRead,
      );
      if (rehearsed.length > 0) await check.survey();
      await check.checkWrites(rehearsed.filter(isThere), reads);
      await copy.pipeline.host.guard?.finish(this.#signal);
      await check.injectFaults(mayFail().filter(isThere));
      await check.confirm(plan.subjects.filter(isThere));
    } finally {
      await copy.close();
    }
  }

  #keyOf(tool: Tool): string {
    return JSON.stringify([tool.origin, tool.frame?.position, tool.name, schemaHash(tool)]);
  }

  #historyOf(tool: Tool): ToolHistory {
    const key = this.#keyOf(tool);
    if (!this.#histories.has(key)) this.#histories.set(key, new ToolHistory(tool));
    return this.#histories.get(key)!;
  }

  /** Whether a tool is not to be called at all, whatever is approved. Its history says why. */
  #isPassedOver(tool: Tool, history: ToolHistory): boolean {
    const reason =
      (isExcludedTool(tool.name, this.#options.exclude) && new Halt('is excluded', 'intended')) ||
      (tool.problem && new Halt(`was not read whole. ${tool.problem}`)) ||
      (isDebuggingTool(tool) &&
        !this.#options.only?.(tool) &&
        new Halt(
          'is a debugging tool, which is checked only when it is asked for by name',
          'intended',
        ));
    if (reason) history.halt = reason;
    // A call that did not end would cost its whole time limit again on each page.
    return Boolean(reason) || [...history.cases.keys()].some(({ id }) => id === 'no-answer');
  }
}
