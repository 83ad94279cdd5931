import { mayHaveActed, type CallRecord, type CallStart } from '../record.ts';
import type { Json } from '../../base/json/value.ts';
import type { Masker } from '../../secrets/masker.ts';
import { shownArguments } from '../../secrets/shown-arguments.ts';
import { declaredEffect } from '../../tools/effect.ts';
import type { Tool } from '../../tools/tool.ts';
import type { TracedRequest } from '../../tools/trace.ts';
import { clip, count } from '../../base/text.ts';
import { goesToAnalytics } from './addresses.ts';
import { maskRequest } from '../mask-trace.ts';
import { judgeRequest, judgeWrites, requestEvidence } from './writes.ts';

/** A call that really wrote, or may have. */
export interface RealWrite {
  tool: string;
  args: Json;
  /** The requests with which it wrote. Empty for a write that stayed in the page. */
  requests: TracedRequest[];
}

interface Entry extends RealWrite {
  subject: Tool;
}

/** Lists the calls of a run that wrote. One that is under way is listed, so a sudden end loses none. */
export class RealWrites {
  readonly #entries = new Map<string, Entry>();

  /** Takes a call as it is sent, and again each time that its record grows. */
  readonly note = (call: CallStart | CallRecord, subject: Tool): void => {
    const sent = ('trace' in call && call.trace?.requests?.filter(({ held }) => !held)) || [];
    const requests = sent.filter((each) => judgeRequest(each) ?? mayCommand(each, call));
    if (requests.length === 0 && !mayHaveWritten(call, subject)) this.#entries.delete(call.id);
    else this.#entries.set(call.id, { tool: call.tool, args: call.args, requests, subject });
  };

  list(masker: Masker): RealWrite[] {
    // The times are left out, so that the same seed gives the same report.
    return Array.from(this.#entries.values(), ({ tool, args, requests, subject }) => {
      // Made-up passwords are ordinary words, which the masker must not go on hiding.
      const shown = shownArguments(subject, args, masker);
      return {
        tool,
        args: shown,
        requests: requests.map((each) =>
          maskRequest(masker.apart(), { ...each, durationMs: undefined }, 'stored'),
        ),
      };
    });
  }
}

/** A socket message or a beacon proves nothing, but in a write it may be what acts. */
function mayCommand({ kind, url, graphql, unsure }: TracedRequest, call: CallStart): boolean {
  if (call.effect === 'read' || call.dryRun || graphql || unsure) return false;
  return (kind === 'socket' || kind === 'beacon') && !goesToAnalytics({ kind, url });
}

function mayHaveWritten(call: CallStart | CallRecord, tool: Tool): boolean {
  if (call.rehearsed || ('sent' in call && !call.sent)) return false;
  const storage = 'trace' in call ? call.trace?.storage?.filter(({ held }) => !held) : [];
  if (judgeWrites({ storage })) return true;
  if (call.effect === 'read' || call.dryRun) return false;
  if (!('outcome' in call) || mayHaveActed(call)) return true;
  // Nothing shows a change in the page's memory, or one that a worker sent.
  const isDeclared = (declaredEffect(tool) ?? 'read') !== 'read';
  return call.outcome === 'ok' && (isDeclared || !call.trace?.requests?.length);
}

/** The writes as text for a report, with a heading. Empty if there were none. */
export function describeRealWrites(writes: readonly RealWrite[]): string[] {
  if (writes.length === 0) return [];
  const lines = writes.flatMap(({ tool, args, requests }) => [
    `  ${tool} ${clip(JSON.stringify(args), 300)}`,
    ...requests.map((each) => `      ${requestEvidence(each)} ${each.status ?? ''}`.trimEnd()),
  ]);
  return [`Real writes: ${count(writes.length, 'call')}`, ...lines];
}
