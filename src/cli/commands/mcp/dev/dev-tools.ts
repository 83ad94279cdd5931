import { existsSync } from 'node:fs';
import type { Tool as McpTool } from '@modelcontextprotocol/server';
import type { Config } from '../../../../core/runs/config/config.ts';
import { InputError, messageOf } from '../../../../core/base/errors.ts';
import type { ParsedJson } from '../../../../core/base/json/parse.ts';
import { describeProblem, type JsonObject } from '../../../../core/base/json/value.ts';
import { validate } from '../../../../core/tools/schema/validate.ts';
import { originOf, withoutQuery } from '../../../../core/base/sites.ts';
import { explainNoTools } from '../../../../core/tools/why-no-tools.ts';
import { count } from '../../../../core/base/text.ts';
import { Failure } from '../../../../node/failure.ts';
import { toPublicFindings } from '../../../../node/reports/lint-json.ts';
import { readBaseline } from '../../../../node/reports/lint-result.ts';
import type { Session } from '../../../../node/session.ts';
import type { Answer, BridgeParts, OwnTools } from '../bridge.ts';
import { toCallResult } from '../call-result.ts';
import type { Entry } from '../catalog.ts';
import type { Exchange } from '../exchange.ts';
import { memberOf } from '../incoming.ts';
import { debugResult } from './call-text.ts';
import { check, type CheckRequest } from './check.ts';
import { DEV_TOOLS, isDevTool, type DevToolName } from './definitions.ts';
import { ErrorLog } from './error-log.ts';
import { findingLines } from './findings-text.ts';
import { suggestLines } from './suggest.ts';
import { fitting, line, textResult } from './text.ts';
import { refusalLines, toolLines } from './tools-text.ts';

/** What each part of the answer to a load may take. */
const SUMMARY_CHARS = 2500;

interface Given {
  name?: string;
  url?: string;
  tool?: string;
  seed?: number;
}

export interface DevOptions {
  flags: CheckRequest['flags'];
  config: Pick<Config, 'preset' | 'rules' | 'accept' | 'contract' | 'exclude' | 'inputs'>;
  /** The trusted origins. */
  origins: string[];
}

/** The tools with which a coding agent checks its own work. */
export class DevTools implements OwnTools {
  readonly instructions =
    'The toolscope_ tools are for developing them. After an edit, call toolscope_reload, and then toolscope_lint and toolscope_check. toolscope_suggest finds what has no tool yet.';
  readonly listed: McpTool[] = Object.entries(DEV_TOOLS).map(([name, tool]) => ({ name, ...tool }));
  readonly #options: DevOptions;
  #errors?: ErrorLog;

  constructor(options: DevOptions) {
    this.#options = options;
  }

  /** Must see each session before its page loads. */
  async watch(session: Session): Promise<void> {
    this.#errors = session.kind === 'page' ? await ErrorLog.start(session) : undefined;
  }

  async call(
    name: string,
    args: ParsedJson,
    exchange: Exchange,
    parts: BridgeParts,
  ): Promise<Answer> {
    if (!isDevTool(name)) return callPage(name, args, exchange, parts);
    const schema = DEV_TOOLS[name].inputSchema as JsonObject;
    const own = args.inexact.filter(({ pointer }) => !pointer.startsWith('/arguments/'));
    const problems = own.length > 0 ? own : validate(schema, args.value);
    if (problems.length > 0) {
      return {
        result: textResult(fitting(problems.map(describeProblem).map(line), 'problem'), true),
      };
    }
    try {
      const answer = await this.#run(name, args, exchange, parts);
      return Array.isArray(answer) ? { result: textResult(answer) } : answer;
    } catch (error) {
      return { result: textResult([messageOf(error)], true) };
    }
  }

  async #run(
    name: DevToolName,
    args: ParsedJson,
    exchange: Exchange,
    parts: BridgeParts,
  ): Promise<Answer | string[]> {
    const given = args.value as Given;
    const { signal } = exchange;
    switch (name) {
      case 'toolscope_call_tool':
        return callPage(given.name!, memberOf(args, 'arguments'), exchange, parts);
      case 'toolscope_navigate':
        return this.#load(this.#resolve(given.url!, parts), signal, parts);
      case 'toolscope_reload':
        return this.#load(undefined, signal, parts);
      case 'toolscope_list_tools':
        return listTools(given.name, signal, parts);
      case 'toolscope_page_errors':
        return this.#pageErrors(signal, parts);
      case 'toolscope_lint':
        return this.#lint(signal, parts);
      case 'toolscope_suggest':
        return suggestLines((await opened(signal, parts)).session, given.name, {
          ...this.#options.config,
          signal,
        });
      case 'toolscope_check':
        return this.#check(given, exchange, parts);
    }
  }

  #resolve(address: string, { target }: BridgeParts): string {
    if (target.address === undefined) {
      throw new InputError('The target is a module, so it has no routes. Use toolscope_reload.');
    }
    const url = URL.parse(address, target.address)?.href;
    const origin = url && originOf(url);
    if (!origin) throw new InputError(`${line(address)} is not an http, https or file address.`);
    if (this.#options.origins.includes(origin)) return url;
    throw new InputError(
      `${line(withoutQuery(url))} is not on a trusted origin. The user can allow it with --trust ${origin}.`,
    );
  }

  async #load(url: string | undefined, signal: AbortSignal, parts: BridgeParts): Promise<Answer> {
    const { target, catalog, known } = parts;
    await target.load(url, signal);
    const [top] = target.frames();
    if (url !== undefined && top?.status === 'untrusted') {
      await target.load(undefined, signal);
      throw new Failure(
        `${line(url)} led to ${top.origin}, which is not trusted, so the tab went back to ${line(target.address!)}.`,
      );
    }
    const { session } = await opened(signal, parts, false);
    known.update();
    const names = catalog.entries().map(({ described }) => described.name);
    const errors = await this.#errorEntries(session);
    const hasFailed = target.problem !== undefined;
    const lines = [
      `${hasFailed ? 'The load failed. The tab is at' : 'Loaded'} ${placeOf(session)}`,
      names.length > 0
        ? `${count(names.length, 'tool')}: ${fitting(names, 'tool', SUMMARY_CHARS).join(', ')}`
        : 'No tools.',
      ...errorLines(errors, SUMMARY_CHARS),
    ];
    return { result: textResult(lines, hasFailed) };
  }

  async #pageErrors(signal: AbortSignal, parts: BridgeParts): Promise<string[]> {
    const { session } = await opened(signal, parts);
    const { lastLoss } = parts.target;
    return [
      ...(lastLoss === undefined ? [] : [`Before it was last opened: ${lastLoss}`]),
      `At ${placeOf(session)}`,
      ...errorLines(await this.#errorEntries(session)),
    ];
  }

  async #errorEntries({ host }: Session): Promise<string[]> {
    return [...refusalLines(host.frames()), ...((await this.#errors?.entries()) ?? [])];
  }

  async #lint(signal: AbortSignal, parts: BridgeParts): Promise<string[]> {
    const { session } = await opened(signal, parts);
    const { preset = 'recommended', rules, contract } = this.#options.config;
    const baseline = contract && existsSync(contract) ? await readBaseline(contract) : undefined;
    const result = await session.audit({ preset, rules }, baseline);
    const [findings, gaps] = [toPublicFindings(result), result.gaps];
    return findingLines(findings, gaps, count(parts.catalog.entries().length, 'tool'));
  }

  async #check(
    { tool: name, seed }: Given,
    exchange: Exchange,
    parts: BridgeParts,
  ): Promise<Answer> {
    const { session } = await opened(exchange.signal, parts);
    const { flags, config } = this.#options;
    const tool = name === undefined ? undefined : (await find(name, exchange.signal, parts)).tool;
    return check({ session, tool, seed, flags, ...config }, exchange, parts);
  }
}

async function callPage(
  name: string,
  args: ParsedJson,
  exchange: Exchange,
  { calls }: BridgeParts,
): Promise<Answer> {
  const answer = await calls.call(name, args, exchange);
  if ('question' in answer) return answer;
  return { result: answer.tool ? debugResult(answer.end, answer.tool) : toCallResult(answer.end) };
}

async function listTools(
  name: string | undefined,
  signal: AbortSignal,
  parts: BridgeParts,
): Promise<string[]> {
  const { session } = await opened(signal, parts);
  const frames = session.host.frames();
  const entries = name === undefined ? parts.catalog.entries() : [await find(name, signal, parts)];
  parts.known.update();
  return [
    `${count(entries.length, 'tool')} at ${placeOf(session)}`,
    ...(entries.length === 0 ? explainNoTools(frames).map(line) : []),
    ...(await toolLines(entries, session)),
    ...fitting(refusalLines(frames), 'refusal', 800),
  ];
}

/** The session, once it has settled. If there is none, the bridge adds why to the answer. */
async function opened(
  signal: AbortSignal,
  { target, catalog }: BridgeParts,
  revives = true,
): Promise<{ session: Session }> {
  if (revives) await target.revive(signal);
  await catalog.settle(signal);
  if (target.open) return target.open;
  throw new Failure('The target is not open.');
}

async function find(name: string, signal: AbortSignal, parts: BridgeParts): Promise<Entry> {
  const entry = await parts.catalog.find(name, signal);
  if (entry) return entry;
  throw new InputError(parts.calls.unknown(name).error!.message);
}

function placeOf({ kind, spec, host }: Session): string {
  const [top] = host.frames();
  if (kind !== 'page') return spec;
  return line(top?.status === 'untrusted' ? top.origin : (top?.url ?? spec));
}

function errorLines(entries: string[], chars?: number): string[] {
  if (entries.length === 0) return ['No errors.'];
  return [`${count(entries.length, 'error')}:`, ...fitting(entries, 'error', chars)];
}
