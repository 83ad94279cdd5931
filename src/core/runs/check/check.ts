import { isDebuggingTool } from '../../agent/offer.ts';
import type { CallRecord } from '../../calls/record.ts';
import { schemaHash } from '../../calls/schema-hash.ts';
import { isExcludedPage, isExcludedTool } from '../exclude.ts';
import { isIdName, wordsOf } from '../../tools/schema/name-words.ts';
import { parametersOf } from '../../tools/schema/parameters.ts';
import { withoutQuery } from '../../base/sites.ts';
import { gapsOf, lossOf, type Gap } from '../../tools/gaps.ts';
import { listTools } from '../../tools/host.ts';
import type { Tool } from '../../tools/tool.ts';
import { readAdvice, readLinesOf, requestEvidence } from '../../calls/trace/writes.ts';
import { CheckedPage, Halt, type PageToCheck } from './checked-page.ts';
import { ServerWatch } from './lost-server.ts';
import type { CheckOptions } from './options.ts';
import { reportOn, type CheckReport } from './report.ts';
import { ToolCheck, type PageContext } from './tool-check.ts';
import { ToolHistory } from './tool-history.ts';
import { ValueSources } from './value-sources.ts';
import { WatchedReads } from './watched-reads.ts';

const REMOVING = new Set('delete remove clear cancel reset empty logout out close'.split(' '));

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
    const checks = new Map<string, ToolCheck>();
    const server = new ServerWatch();
    const page = new CheckedPage(spec, this.#signal, {
      policy: this.#options.consent.policy,
      onRecord: (tool, args, record, isLate) => {
        this.#noteBackground(record);
        server.note(tool, args, record);
        if (isLate) checks.get(this.#keyOf(tool))?.caught(args, record, []);
      },
    });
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
      await this.#checkTools(page, checks);
      this.#gaps.push(...(await server.gaps(page)));
      await spec.pipeline.host.guard?.finish(this.#signal);
      if (!this.#signal.aborted) this.#gaps.push(...lossOf(page.frames));
      if (page.currentUrl !== page.url) await page.restore();
    } catch (error) {
      // A page that could not be restored at the very end has lost no check.
      if (!this.#signal.aborted && !(error instanceof Halt)) throw error;
    } finally {
      unsubscribe();
    }
  }

  /** Reports something that could not be checked, such as a route that did not load. */
  addGap(gap: Gap): void {
    this.#gaps.push(gap);
  }

  report(): CheckReport {
    const histories = [...this.#histories.values()];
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

  async #checkTools(page: CheckedPage, checks: Map<string, ToolCheck>): Promise<void> {
    const { only, onWrites, onProgress } = this.#options;
    const done = new Set<ToolCheck>();
    const context: PageContext = {
      page,
      values: this.#values,
      options: this.#options,
      watchedReads: new WatchedReads(page, {
        onAnswer: (tool, args, record) => this.#values.learn(tool, args, record),
        onWriter: (tool, ...seen) => checks.get(this.#keyOf(tool))!.caught(...seen),
      }),
      onCall: ({ name }) =>
        onProgress?.({ tool: name, done: done.size, total: subjects.length, calls: ++this.#calls }),
    };
    for (const tool of inOrder(listTools(page.frames))) {
      const check = new ToolCheck(tool, this.#historyOf(tool), context);
      if (!this.#isPassedOver(check, page)) checks.set(this.#keyOf(tool), check);
    }
    const subjects = [...checks.values()].filter(
      ({ tool, history }) =>
        (only?.(tool) ?? true) && !(history.isFinished && history.successes > 0),
    );
    if (subjects.length === 0) return;

    const halted = new Set<ToolCheck>();
    const step = async (check: ToolCheck, work: () => Promise<void>): Promise<void> => {
      if (halted.has(check)) return;
      try {
        check.history.halt = undefined;
        await work();
      } catch (error) {
        if (!(error instanceof Halt)) throw error;
        check.history.halt = error;
        halted.add(check);
      }
    };
    const reads = (all: Iterable<ToolCheck>): ToolCheck[] => [...all].filter(isRead);
    const announced = new Set<ToolCheck>();
    const approvedWrites = (): ToolCheck[] => {
      const writes = subjects.filter((check) => !isRead(check) && !halted.has(check));
      for (const { caller, history } of writes) history.halt = caller.refusal();
      const approved = writes.filter(({ history }) => !history.halt);
      const names = approved.filter((check) => !announced.has(check)).map(({ tool }) => tool.name);
      for (const check of approved) announced.add(check);
      if (names.length > 0) onWrites?.(names);
      return approved;
    };
    approvedWrites();

    // The second round has the ids that later tools gave in the first.
    for (const check of [...reads(checks.values()), ...reads(checks.values())]) {
      if (isRead(check)) await step(check, () => check.survey());
    }
    for (const check of checks.values()) await step(check, () => check.confirmSuspicion());
    for (const check of reads(subjects)) {
      if (isRead(check)) await step(check, () => check.checkRead());
      if (isRead(check)) done.add(check);
    }
    for (const check of approvedWrites()) {
      await step(check, () => check.checkWrite());
      done.add(check);
      // A read that found nothing may now find what this write has made.
      for (const read of reads(subjects).filter(({ hasSucceeded }) => !hasSucceeded)) {
        await step(read, async () => {
          await read.survey();
          await (read.hasSucceeded ? read.checkRead() : read.confirmSuspicion());
        });
      }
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
  #isPassedOver({ tool, history }: ToolCheck, page: CheckedPage): boolean {
    const reason =
      (isExcludedTool(tool.name, this.#options.exclude) && new Halt('is excluded', 'intended')) ||
      (tool.problem && new Halt(`was not read whole. ${tool.problem}`)) ||
      (tool.form?.autoSubmit === false &&
        !page.spec.submitsForms &&
        new Halt('is a form that waits for its user to submit it', 'intended')) ||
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

function isRead({ caller }: ToolCheck): boolean {
  return caller.isRead;
}

/** Tools that give ids come before those that need one, and tools that remove things come last. */
function inOrder(tools: Tool[]): Tool[] {
  const rankOf = (tool: Tool): number => {
    const required = parametersOf(tool).filter((parameter) => parameter.required);
    const removes = wordsOf(tool.name).some((word) => REMOVING.has(word));
    return (
      Number(removes) * 3 +
      Number(required.some(({ name }) => isIdName(name))) +
      Number(required.length > 0)
    );
  };
  return tools
    .map((tool) => ({ tool, rank: rankOf(tool) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ tool }) => tool);
}
