import { setImmediate } from 'node:timers/promises';
import { InputError } from '../../../core/base/errors.ts';
import { originOf, parseOrigin } from '../../../core/base/sites.ts';
import { gapsOf } from '../../../core/tools/gaps.ts';
import { listTools } from '../../../core/tools/host.ts';
import { explainNoTools } from '../../../core/tools/why-no-tools.ts';
import { count } from '../../../core/base/text.ts';
import { kindOf } from '../../../node/open-session.ts';
import type { SessionOptions } from '../../../node/options.ts';
import { configuredUrl } from '../../../node/project/app.ts';
import type { Project } from '../../../node/project/project.ts';
import { configFor } from '../../../node/project/settings.ts';
import type { Session } from '../../../node/session.ts';
import { pageUrl } from '../../../node/target/page-url.ts';
import { policyFromFlags } from '../../approval.ts';
import { warnOfGaps } from '../../gaps.ts';
import { masker } from '../../masker.ts';
import type { ApprovalOptions, TargetOptions } from '../../options.ts';
import { plainLine, report, warn } from '../../output.ts';
import { withProject } from '../../project.ts';
import { Bridge, type Service } from './bridge.ts';
import type { Catalog } from './catalog.ts';
import type { DevTools } from './dev/dev-tools.ts';
import { KeptTarget } from './kept-target.ts';
import { clientRefusals } from './portable.ts';
import { serveOnHttp } from './serve-http.ts';
import { serveOnStdio } from './serve-stdio.ts';

const TOKEN_VARIABLE = 'TOOLSCOPE_MCP_TOKEN';
/** A target that is still opening when the client leaves gets this long to report a wrong flag. */
const LAST_WORDS_MS = 1000;

export interface McpOptions extends TargetOptions, ApprovalOptions {
  http?: number;
  portable?: boolean;
  dev?: boolean;
  timeout: number;
}

const log = (line: string): void => report(plainLine(line));
const logError = (error: Error): void => warn(error.message);

export function run(given: string | undefined, options: McpOptions): Promise<void> {
  return withProject(options, (project) =>
    bridgeTo(project, given ?? configuredUrl(project), options),
  );
}

async function bridgeTo(project: Project, spec: string, options: McpOptions): Promise<void> {
  const flags = policyFromFlags(options);
  const url = kindOf(spec) === 'page' ? pageUrl(spec) : undefined;
  const page = url === undefined ? project.options : project.optionsFor(spec);
  const dev = options.dev ? await devTools(project, url, page, options) : undefined;
  const portable = options.portable || options.dev;
  const abandoned = new AbortController();
  const { waitFor, redirectsTo } = page;
  const target = new KeptTarget({
    spec,
    url,
    withSession: (work) =>
      project.withSession(
        spec,
        ['page', 'module'],
        async (session) => {
          await dev?.watch(session);
          await work(session);
        },
        { load: false, signal: abandoned.signal },
      ),
    load: (session, address, signal) =>
      session.page.goto(address, {
        ...(address === url && { waitFor, redirectsTo }),
        newDocument: true,
        expectsTools: true,
        signal,
      }),
    timeoutMs: options.timeout,
    reopens: options.dev,
    isWatched: url !== undefined && (options.headed || options.cdp !== undefined),
    onOpen: (session) => announce(session, spec, service),
    warn,
  });
  const bridge = new Bridge({ target, flags, portable, own: dev, log });
  if (!portable) warnOfRefusals(bridge.catalog);

  // The handshake must not wait for a browser, or for a page that is still being compiled.
  const service = await serve(bridge, options.http);
  const keeping = target.keep();
  try {
    await Promise.race([service.ended, keeping]);
  } finally {
    const left = new Error('The client has left.');
    target.stop(left);
    setTimeout(() => abandoned.abort(left), LAST_WORDS_MS).unref();
    await keeping.finally(async () => {
      await bridge.answered();
      await setImmediate();
      await service.close();
    });
  }
}

async function devTools(
  { config }: Project,
  url: string | undefined,
  { trust = [] }: SessionOptions,
  flags: McpOptions,
): Promise<DevTools> {
  const { DevTools } = await import('./dev/dev-tools.ts');
  const { preset, rules, accept, exclude, inputs } = config;
  const contract = url && configFor(config, url)?.contract;
  const origins = url === undefined ? [] : [originOf(url)!, ...trust.map(parseOrigin)];
  return new DevTools({
    flags,
    config: { preset, rules, accept, exclude, inputs, contract },
    origins,
  });
}

async function serve(bridge: Bridge, port: number | undefined): Promise<Service> {
  if (port === undefined) return serveOnStdio(bridge, logError);
  const token = process.env[TOKEN_VARIABLE]?.trim();
  // A secret that was not filled in must not leave the port open to everyone.
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw new InputError(`${TOKEN_VARIABLE} must be one word of ASCII. Unset it to need no token.`);
  }
  masker.keep(token);
  const service = await serveOnHttp(bridge, port, logError, token);
  log(`Listening${token ? `, for the token in ${TOKEN_VARIABLE},` : ''} on ${service.address}`);
  return service;
}

function announce({ host }: Session, spec: string, { address }: Service): void {
  const frames = host.frames();
  const tools = listTools(frames);
  warnOfGaps(gapsOf(frames), frames);
  if (tools.length === 0) explainNoTools(frames).forEach(warn);
  log(`Serving ${count(tools.length, 'tool')} of ${spec} on ${address}`);
}

/** Names each tool once, when it is first listed. */
function warnOfRefusals(catalog: Catalog): void {
  const named = new Set<string>();
  catalog.onChange(() => {
    const tools = catalog.listed().filter(({ name }) => !named.has(name));
    for (const { name } of tools) named.add(name);
    clientRefusals(tools).forEach(warn);
  });
}
