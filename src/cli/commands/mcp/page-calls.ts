import type { InputRequiredResult } from '@modelcontextprotocol/server';
import { callWithKey } from '../../../core/agent/keyed-call.ts';
import { UnconfirmedCalls } from '../../../core/agent/unconfirmed.ts';
import type { Policy } from '../../../core/calls/gate.ts';
import type { CallEnd, CallRecord } from '../../../core/calls/record.ts';
import type { ParsedJson } from '../../../core/base/json/parse.ts';
import { nearest } from '../../../core/base/nearest.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { readWriteAmong } from '../../../core/tools/trace.ts';
import { clip } from '../../../core/base/text.ts';
import type { Catalog } from './catalog.ts';
import type { Questions } from './elicitation.ts';
import type { Exchange } from './exchange.ts';
import type { KeptTarget } from './kept-target.ts';
import type { KnownPage } from './known-page.ts';

const FORM_WAITS = 'The form is filled in, and waits to be submitted in the page.';

export interface PageCallsOptions {
  target: KeptTarget;
  catalog: Catalog;
  questions: Questions;
  known: KnownPage;
  /** Approves what the flags do. */
  flags: Policy;
  log: (line: string) => void;
}

export type CallAnswer =
  | { question: InputRequiredResult }
  | { end: CallEnd; tool?: undefined }
  | { end: CallRecord; tool: Tool };

/** Makes a client's calls of the target's own tools, each with its approval. */
export class PageCalls {
  readonly #options: PageCallsOptions;
  readonly #unconfirmed = new UnconfirmedCalls();

  constructor(options: PageCallsOptions) {
    this.#options = options;
  }

  async call(name: string, given: ParsedJson, exchange: Exchange): Promise<CallAnswer> {
    const { target, catalog, questions, known, flags, log } = this.#options;
    const { signal, mayAsk } = exchange;
    await target.revive(signal);
    const entry = await catalog.find(name, signal);
    if (!entry || !target.open) return { end: this.unknown(name) };

    const { tool } = entry;
    const { session, pipeline } = target.open;
    const restored = entry.restore(given.value);
    const { args, judge } = questions.forRequest(tool, restored, target.frames(), exchange.context);
    let told: string | undefined;
    let question: InputRequiredResult | undefined;
    const policy: Policy = async (proposal) => {
      const byFlags = await flags(proposal, signal);
      if (typeof byFlags !== 'string' || !mayAsk) return byFlags;
      const verdict = await judge(proposal);
      if (typeof verdict !== 'object') return verdict;
      question = verdict;
      return 'The user has not answered yet.';
    };
    const record = await callWithKey(pipeline, {
      policy,
      tool,
      args,
      inexact: given.inexact,
      caller: 'mcp',
      keepKey: true,
      unconfirmed: this.#unconfirmed,
      refusal: pipeline.effectOf(tool) === 'read' ? undefined : known.refusalFor(tool),
      signal,
      settle: true,
      onUpdate({ findings }) {
        const wrote = readWriteAmong(findings)?.message;
        if (wrote && wrote !== told) log(`${tool.name}: ${(told = wrote)}`);
      },
      onPhase(phase) {
        if (phase !== 'waiting') return;
        log(`${tool.name}: ${FORM_WAITS} (--headed shows the page.)`);
        exchange.progress(FORM_WAITS);
      },
    });
    if (question) return { question };
    known.update();
    // A client that gave up while the page settled never gets this result, so it may call again.
    if (signal.aborted && record.outcome === 'ok') this.#unconfirmed.add(record);

    log(`${tool.name}: ${record.outcome}`);
    target.noteCall(session, record);
    // The client hears of the tools that the call brought before it gets the result.
    if (target.open) catalog.refresh();
    return { end: record, tool };
  }

  unknown(name: string): CallEnd {
    const near = nearest(name, this.#options.catalog.names());
    const advice = near ? `Did you mean ${near}?` : 'List the tools again.';
    const message = `There is no tool named ${clip(name, 200)} now. ${advice}`;
    return { outcome: 'invalid', sent: false, error: { name: 'UnknownTool', message } };
  }
}
