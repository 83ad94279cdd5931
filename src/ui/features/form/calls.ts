import type { OwnCall } from '../../../core/calls/pipeline.ts';
import type { CallPhase, CallRecord, CallStart } from '../../../core/calls/record.ts';
import { describeFrame } from '../../../core/tools/same-tool.ts';
import { toolKey, type Tool } from '../../../core/tools/tool.ts';
import type { Panel } from '../../panel.ts';
import { pipelineFor } from '../../pipeline.ts';
import type { Tab } from '../../services.ts';
import { tabState, type TabState } from '../../tab-state.ts';

/** Results can be large, and the log has them all. */
const MOST_RESULTS = 20;

export interface FormCall {
  tool: Tool;
  startedAt: number;
  phase: CallPhase;
  stop: AbortController;
  /** While the call waits for the user's confirmation. */
  question?: Question;
  record?: CallRecord;
}

export interface Question {
  call: CallStart;
  answer: (approved: boolean) => void;
}

/** A tab's calls from the form, in the order they began: those under way, and each tool's latest. */
export const callsIn: TabState<FormCall[]> = tabState<FormCall[]>([]);

/** Whether a call went to this tool, in this frame or in the one that a reload replaced with it. */
export function isCallOf(tab: Tab, tool: Tool, { tool: called }: FormCall): boolean {
  if (toolKey(called) !== toolKey(tool)) return false;
  if (called.frameId === tool.frameId) return true;
  return (
    !!called.frame &&
    !!tool.frame &&
    describeFrame(called.frame) === describeFrame(tool.frame) &&
    !tab.host.frames().some(({ id }) => id === called.frameId)
  );
}

/** The tool's latest call that has not ended. */
export function openCallOf(tab: Tab, tool: Tool): FormCall | undefined {
  return callsIn(tab)
    .getState()
    .findLast((call) => !call.record && isCallOf(tab, tool, call));
}

export async function callFromForm(
  panel: Panel,
  tab: Tab,
  { confirm, ...request }: Omit<OwnCall, 'caller' | 'confirm'> & { confirm: boolean },
): Promise<CallRecord> {
  const calls = callsIn(tab);
  const stop = new AbortController();
  const update = (change: Partial<FormCall>): void =>
    calls.setState(
      (all) => stillNeeded(all.map((call) => (call.stop === stop ? { ...call, ...change } : call))),
      true,
    );

  const ask: OwnCall['confirm'] = (call) =>
    new Promise((resolve) => {
      const answer = (approved: boolean): void => {
        update({ question: undefined, startedAt: Date.now() });
        resolve(approved || 'You did not confirm the call.');
      };
      update({ question: { call, answer } });
    });

  const call: FormCall = {
    tool: request.tool,
    startedAt: Date.now(),
    phase: 'checking',
    stop,
  };
  calls.setState((all) => [...all, call], true);
  return pipelineFor(panel, tab).call({
    ...request,
    caller: 'user',
    confirm: confirm ? ask : undefined,
    signal: stop.signal,
    onPhase(phase, start) {
      update({ phase });
      request.onPhase?.(phase, start);
    },
    onUpdate: (record) => update({ record, question: undefined }),
  });
}

function stillNeeded(calls: FormCall[]): FormCall[] {
  const slotOf = ({ tool }: FormCall): string => `${tool.frameId} ${toolKey(tool)}`;
  const latest = new Map(calls.map((call) => [slotOf(call), call]));
  const kept = calls.filter((call) => !call.record || latest.get(slotOf(call)) === call);
  return kept.filter((call, index) => !call.record || index >= kept.length - MOST_RESULTS);
}
