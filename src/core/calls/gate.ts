import type { EffectLabel } from '../tools/effect.ts';
import type { AskAboutWrite } from '../tools/guarding.ts';
import { listTools, type Frame, type ToolHost } from '../tools/host.ts';
import { toolKey, type Tool } from '../tools/tool.ts';
import { readWriteAmong, type CallFinding } from '../tools/trace.ts';
import { until } from '../tools/until.ts';
import { notSent } from './classify.ts';
import { pageChange, pageChanged } from './page-change.ts';
import type { CallEnd, CallRecord, CallStart } from './record.ts';

/** A valid call that is about to be sent. */
export interface Proposal {
  tool: Tool;
  /** Its page, and exactly the arguments that will run. */
  call: CallStart;
  effect: EffectLabel;
  /** It is marked as a read, and counts as a write because an earlier call tried to write. */
  wasCaught?: boolean;
  /** The undeclared tools that its site has now, which a blanket approval must name. */
  undeclaredOnSite: () => string[];
  /** Runs the same call as a dry run, with the same key. Absent where there is none to run. */
  preview?: () => Promise<CallRecord>;
  /** It repeats a call that may have acted. `otherPage` is that call's page, if it is not this one. */
  repeat?: { keepsKey: boolean; otherPage?: string };
  /** The page that the caller was working on, if it may not have meant to leave it. */
  movedFrom?: string;
}

/** The terms on which a call may run. */
export interface Permit {
  /** Guards it as a read, or rehearses it, although it counts as a write. */
  as?: 'read' | 'rehearsal';
  /** Pauses each of its writes for the user. */
  ask?: AskAboutWrite;
}

/**
 * Decides on every call that is not the user's own. `true` allows it, and a string denies it with
 * that reason. A read is guarded whatever the policy says.
 */
export type Policy = (proposal: Proposal, signal: AbortSignal) => Promise<true | Permit | string>;

/** The reads that have tried to write, by `toolKey`. A `Set` will do. */
export interface CaughtReads {
  has(key: string): boolean;
  /** The user may have accepted a tool's warnings, so that only an error counts. */
  add(key: string, severity: CallFinding['severity']): unknown;
}

export function noteIfCaught(caught: CaughtReads, record: CallRecord, tool: Tool): void {
  const finding = readWriteAmong(record.findings);
  // A check tests its suspicion first, and then notes the tool itself.
  if (finding && record.caller !== 'check') caught.add(toolKey(tool), finding.severity);
}

const GONE = notSent('gone', 'The tool went away before its approval, so it was not called.');

/** An approval is for one tool on one page, so the question is withdrawn when either changes. */
export async function whileOnPage(
  host: ToolHost,
  page: readonly Frame[],
  tool: Tool,
  signal: AbortSignal,
  judge: (signal: AbortSignal) => ReturnType<Policy>,
): Promise<Awaited<ReturnType<Policy>> | CallEnd> {
  const withdrawal = (): CallEnd | undefined => {
    const change = pageChange(page, host.frames(), tool);
    if (change) return pageChanged(change);
    return listTools(host.frames()).some(({ id }) => id === tool.id) ? undefined : GONE;
  };
  const over = new AbortController();
  const withdrawn = until(host, withdrawal, over.signal).then((end) => end ?? GONE);
  try {
    return (
      withdrawal() ??
      (await Promise.race([withdrawn, judge(AbortSignal.any([signal, over.signal]))]))
    );
  } finally {
    over.abort();
  }
}
