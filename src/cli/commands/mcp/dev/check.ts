import { describeWrites, whyUnapproved } from '../../../../core/agent/generated-writes.ts';
import { pageAddress } from '../../../../core/agent/page-change.ts';
import { CHECK_LIMITS, type CheckOptions } from '../../../../core/check/options.ts';
import { describeExtent } from '../../../../core/check/report.ts';
import type { Config } from '../../../../core/config/config.ts';
import { effectLabel, mayBeIrreversible } from '../../../../core/tools/effect.ts';
import type { Tool } from '../../../../core/tools/tool.ts';
import { checkSession } from '../../../../node/session-check.ts';
import type { Session } from '../../../../node/session.ts';
import type { ApprovalOptions } from '../../../options.ts';
import type { Answer, BridgeParts } from '../bridge.ts';
import type { Exchange } from '../exchange.ts';
import { findingLines } from './findings-text.ts';
import { line, textResult } from './text.ts';

/** Many clients give up on a call after a minute. A check that is stopped says what it left out. */
const CHECK_MS = 45_000;

export interface CheckRequest extends Pick<Config, 'rules' | 'accept'> {
  session: Session;
  /** The one tool to check. Only this one may be a write. */
  tool?: Tool;
  seed?: number;
  flags: ApprovalOptions & { timeout: number };
}

export async function check(
  request: CheckRequest,
  exchange: Exchange,
  { target, questions, known, log }: BridgeParts,
): Promise<Answer> {
  const { session, tool, seed, rules, accept, flags } = request;
  const url = session.host.frames()[0]?.url ?? '';
  const named = tool ? [tool.name] : [];
  const byFlags: CheckOptions['whyUnapproved'] = (...call) =>
    named.includes(call[0].name)
      ? whyUnapproved(...call, { ...flags, named })
      : 'is not a read, so it is called only if "tool" names it';
  let judge = byFlags;

  const reason = tool && byFlags(tool, effectLabel(tool), url);
  if (reason) {
    const moved = known.refusalFor(tool)?.error?.message;
    known.update();
    const verdict = exchange.mayAsk
      ? (moved ?? questions.confirm([url, tool.id, seed], questionOn(tool, url), exchange.context))
      : `Not approved: ${tool.name} ${reason}.`;
    if (typeof verdict === 'string') return { result: textResult([line(verdict)], true) };
    if (verdict !== true) return { question: verdict };
    // The yes is for the tool that was shown, on the page that was shown.
    judge = (each, effect, pageUrl) =>
      each.name === tool.name &&
      each.origin === tool.origin &&
      effect === effectLabel(tool) &&
      pageUrl === url
        ? undefined
        : byFlags(each, effect, pageUrl);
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
        whyUnapproved: (each, effect, pageUrl) =>
          effect === 'read' ? undefined : judge(each, effect, pageUrl),
        onWrites: (names) => log(describeWrites(names, CHECK_LIMITS.writeCalls)),
        onProgress({ tool: name }) {
          if (name !== current) exchange.progress(`Checking ${(current = name)}`);
        },
      }),
    )
    .finally(() => clearTimeout(timer));
  const advice = limit.signal.aborted && !tool ? ['Name a "tool" to check the rest.'] : [];
  const lines = findingLines(result.findings, result.gaps, describeExtent(result));
  return { result: textResult([...lines, ...advice]) };
}

function questionOn(tool: Tool, url: string): string {
  const kind = mayBeIrreversible(effectLabel(tool)) ? 'be irreversible' : 'change data';
  return line(
    `Check ${tool.name} on ${pageAddress(url)}? It is called with made-up input, up to ${CHECK_LIMITS.writeCalls} times, and each call may ${kind}.`,
  );
}
