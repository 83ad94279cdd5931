import { createStore, type StoreApi } from 'zustand';
import type { CallPhase, CallRequest, Gate } from '../../../core/calls/pipeline.ts';
import type { CallRecord, CallStart } from '../../../core/calls/record.ts';
import { toolKey, type Tool } from '../../../core/tools/tool.ts';
import type { Panel } from '../../panel.ts';
import { pipelineFor } from '../../pipeline.ts';
import type { Tab } from '../../services.ts';

/** Results can be large, and the log has them all. */
const MOST_RESULTS = 20;

export interface FormCall {
  /** See `slotOf`. */
  slot: string;
  startedAt: number;
  phase: CallPhase;
  stop: AbortController;
  /** While the call waits for the user's yes. */
  question?: Question;
  record?: CallRecord;
}

export interface Question {
  call: CallStart;
  answer: (approved: boolean) => void;
}

const byTab = new WeakMap<Tab, StoreApi<FormCall[]>>();

/** A tab's calls from the form, in the order they began: those under way, and each tool's latest. */
export function callsIn(tab: Tab): StoreApi<FormCall[]> {
  if (!byTab.has(tab))
    byTab.set(
      tab,
      createStore<FormCall[]>(() => []),
    );
  return byTab.get(tab)!;
}

/** Names a tool within its tab, across registrations. */
export function slotOf(tool: Tool): string {
  return `${tool.frameId} ${toolKey(tool)}`;
}

export async function callFromForm(
  panel: Panel,
  tab: Tab,
  { confirm, ...request }: Omit<CallRequest, 'caller'> & { confirm: boolean },
): Promise<CallRecord> {
  const calls = callsIn(tab);
  const stop = new AbortController();
  const update = (change: Partial<FormCall>): void =>
    calls.setState(
      (all) => stillNeeded(all.map((call) => (call.stop === stop ? { ...call, ...change } : call))),
      true,
    );

  const ask: Gate = (call) =>
    new Promise((resolve) => {
      const answer = (approved: boolean): void => {
        update({ question: undefined, startedAt: Date.now() });
        resolve(approved || 'You did not confirm the call.');
      };
      update({ question: { call, answer } });
    });

  const call: FormCall = {
    slot: slotOf(request.tool),
    startedAt: Date.now(),
    phase: 'checking',
    stop,
  };
  calls.setState((all) => [...all, call], true);
  const record = await pipelineFor(panel, tab).call({
    ...request,
    caller: 'user',
    gate: confirm ? ask : undefined,
    signal: stop.signal,
    onPhase: (phase) => update({ phase }),
  });
  update({ record, question: undefined });
  return record;
}

function stillNeeded(calls: FormCall[]): FormCall[] {
  const latest = new Map(calls.map((call) => [call.slot, call]));
  const kept = calls.filter((call) => !call.record || latest.get(call.slot) === call);
  return kept.filter((call, index) => !call.record || index >= kept.length - MOST_RESULTS);
}
