import { Consent, describeWrites } from '../../../../core/agent/consent.ts';
import { pageAddress } from '../../../../core/calls/page-change.ts';
import { CHECK_LIMITS } from '../../../../core/runs/check/options.ts';
import { describeExtent } from '../../../../core/runs/check/report.ts';
import type { Config } from '../../../../core/runs/config/config.ts';
import { effectLabel, mayBeIrreversible } from '../../../../core/tools/effect.ts';
import type { Tool } from '../../../../core/tools/tool.ts';
import { describeRealWrites } from '../../../../core/calls/trace/real-writes.ts';
import { checkSession } from '../../../../node/session-check.ts';
import type { Session } from '../../../../node/session.ts';
import type { ApprovalOptions } from '../../../options.ts';
import type { Answer, BridgeParts } from '../bridge.ts';
import type { Exchange } from '../exchange.ts';
import { findingLines } from './findings-text.ts';
import { line, textResult } from './text.ts';

/** Many clients give up on a call after a minute. A check that is stopped says what it left out. */
const CHECK_MS = 45_000;

export interface CheckRequest extends Pick<Config, 'rules' | 'accept' | 'exclude' | 'inputs'> {
  session: Session;
  /** The one tool to check. Only this one may really write. */
  tool?: Tool;
  seed?: number;
  flags: ApprovalOptions & { timeout: number };
}

export async function check(
  request: CheckRequest,
  exchange: Exchange,
  { target, questions, known, log }: BridgeParts,
): Promise<Answer> {
  const { session, tool, seed, rules, accept, exclude, inputs, flags } = request;
  const url = session.host.frames()[0]?.url ?? '';
  const named = tool ? [tool.name] : [];
  const { yes, allowIrreversible } = flags;
  const consent = new Consent(
    tool
      ? { yes, allowIrreversible, named, madeUp: true }
      : { unapproved: 'is not a read, so it is called only if "tool" names it' },
  );
  const subject = tool && { tool, effect: effectLabel(tool), url };
  const reason = subject && consent.standing(subject);
  if (tool && typeof reason === 'string') {
    const moved = known.refusalFor(tool)?.error?.message;
    known.update();
    const verdict = exchange.mayAsk
      ? (moved ?? questions.confirm([url, tool.id, seed], questionOn(tool, url), exchange.context))
      : `Not approved: ${tool.name} ${reason}.`;
    if (typeof verdict === 'string') return { result: textResult([line(verdict)], true) };
    if (verdict !== true) return { question: verdict };
    // The yes is for the tool that was shown, on the page that was shown.
    consent.grant(subject!);
  }

  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), CHECK_MS);
  let current: string | undefined;
  const result = await target
    .lend(session, () =>
      checkSession(session, {
        tool: named,
        seed,
        rules,
        accept,
        timeout: Math.min(flags.timeout, CHECK_LIMITS.callTimeoutMs),
        signal: AbortSignal.any([exchange.signal, limit.signal]),
        consent,
        allowIrreversible,
        exclude,
        inputs,
        onWrites: (names) => log(describeWrites(names, CHECK_LIMITS.writeCalls)),
        onProgress({ tool: name }) {
          if (name !== current) exchange.progress(`Checking ${(current = name)}`);
        },
      }),
    )
    .finally(() => clearTimeout(timer));
  const advice = limit.signal.aborted && !tool ? ['Name a "tool" to check the rest.'] : [];
  const lines = findingLines(result.findings, result.gaps, describeExtent(result));
  const writes = describeRealWrites(result.writes).map((each) => line(each));
  return { result: textResult([...lines, ...writes, ...advice]) };
}

function questionOn(tool: Tool, url: string): string {
  const kind = mayBeIrreversible(effectLabel(tool)) ? 'be irreversible' : 'change data';
  return line(
    `Check ${tool.name} on ${pageAddress(url)}? It is called with made-up input, up to ${CHECK_LIMITS.writeCalls} times, and each call may ${kind}.`,
  );
}
