import { setImmediate } from 'node:timers/promises';
import { gapsOf } from '../../../core/tools/gaps.ts';
import { listTools, type ToolHost } from '../../../core/tools/host.ts';
import { until } from '../../../core/tools/until.ts';
import { explainNoTools } from '../../../core/tools/why-no-tools.ts';
import { count } from '../../../core/wording.ts';
import { policyFromFlags } from '../../approval.ts';
import { Failure } from '../../../node/failure.ts';
import { warnOfGaps } from '../../gaps.ts';
import type { ApprovalOptions, TargetOptions } from '../../options.ts';
import { plainLine, report, warn } from '../../output.ts';
import { withSession } from '../../with-session.ts';
import { Bridge } from './bridge.ts';
import { serveOnHttp } from './serve-http.ts';
import { serveOnStdio } from './serve-stdio.ts';

export interface McpOptions extends TargetOptions, ApprovalOptions {
  http?: number;
  timeout: number;
}

export async function run(spec: string, options: McpOptions): Promise<void> {
  const flags = policyFromFlags(options);
  const log = (line: string): void => report(plainLine(line));
  const logError = (error: Error): void => warn(error.message);

  await withSession(spec, options, ['page', 'module'], async (session) => {
    const { host } = session;
    warnOfGaps(gapsOf(host.frames()), host.frames());
    if (listTools(host.frames()).length === 0) explainNoTools(host.frames()).forEach(warn);
    const pipeline = await session.pipeline({ timeoutMs: () => options.timeout });
    const bridge = new Bridge({ pipeline, flags, log });
    const service =
      options.http === undefined
        ? serveOnStdio(bridge, logError)
        : await serveOnHttp(bridge, options.http, logError);
    log(
      `Serving ${count(listTools(host.frames()).length, 'tool')} of ${spec} on ${service.address}`,
    );

    const closed = until(host, () => hasClosed(host), new AbortController().signal);
    try {
      await Promise.race([service.ended, closed]);
      if (!hasClosed(host)) return;
      // The calls that it cut short get their answers first.
      await setImmediate();
      throw new Failure(`${spec} has closed, so there is nothing left to serve.`);
    } finally {
      await service.close();
    }
  });
}

function hasClosed(host: ToolHost): boolean {
  return host.frames().length === 0;
}
