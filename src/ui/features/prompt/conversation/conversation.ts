import type { Exchange, Message } from '../../../../core/agent/model.ts';
import type { RunEnd } from '../../../../core/agent/run-end.ts';
import { messagesOf, wasSent, type AgentCall, type Step } from '../../../../core/agent/step.ts';
import { UnconfirmedCalls } from '../../../../core/agent/unconfirmed.ts';
import type { ToolChoice } from '../../../../core/tools/same-tool.ts';
import type { Tool } from '../../../../core/tools/tool.ts';
import { applyPatch, type TextPatch } from './text-patch.ts';

export const CONVERSATION_VERSION = 2;

export interface Conversation {
  version: typeof CONVERSATION_VERSION;
  id: string;
  /** The site that it began on. */
  origin: string;
  /** Identifies its latest run, which another window may still be making. */
  runId?: string;
  entries: readonly Entry[];
}

export type Entry = PromptEntry | StepEntry | EndEntry;

interface PromptEntry {
  kind: 'prompt';
  id: string;
  text: string;
}

export interface StepEntry extends Omit<Step, 'offered' | 'exchange' | 'calls'> {
  kind: 'step';
  tools: readonly ToolPrint[];
  /** Its request is a patch on the request before it: read it with `requestsOf`. */
  exchange?: Omit<Exchange, 'request'> & { request: TextPatch };
  calls: readonly CallEntry[];
}

/** An offered tool. The hash changes with its description or its schema. */
export interface ToolPrint {
  name: string;
  hash: string;
  /** The model read the user's wording of it. */
  isReworded?: true;
}

export function rewordedIn({ tools }: StepEntry): string[] {
  return tools.filter(({ isReworded }) => isReworded).map(({ name }) => name);
}

export interface CallEntry extends Omit<AgentCall, 'tool'> {
  /** The schema and the form tell which arguments are passwords. They are not stored. */
  tool?: ToolChoice & Pick<Tool, 'inputSchema' | 'form'>;
}

/** How a run ended, unless with an answer. */
interface EndEntry {
  kind: 'end';
  id: string;
  end: RunEnd;
}

export function newConversation(): Conversation {
  return { version: CONVERSATION_VERSION, id: crypto.randomUUID(), origin: '', entries: [] };
}

/** Brings a stored conversation up to this version. */
export function migrated(
  stored: Omit<Conversation, 'version'> & { version: number },
): Conversation {
  // Version 1 did not store how far an unfinished call had got, so any of them may have been sent.
  const asSent = (call: CallEntry): CallEntry =>
    call.record ? call : { ...call, phase: 'running' };
  const entries = stored.entries.map((entry) =>
    stored.version === 1 && entry.kind === 'step'
      ? { ...entry, calls: entry.calls.map(asSent) }
      : entry,
  );
  return { ...stored, version: CONVERSATION_VERSION, entries };
}

/** Whether it began on that site, or one of its runs has worked there. */
export function hasBeenOn({ origin, entries }: Conversation, site: string): boolean {
  return origin === site || stepsOf(entries).some((step) => step.origin === site);
}

/** The calls that may have acted, as a new run must know them. */
export function unconfirmedIn(entries: readonly Entry[]): UnconfirmedCalls {
  const unconfirmed = new UnconfirmedCalls();
  for (const call of stepsOf(entries).flatMap((step) => step.calls)) {
    if (call.record) unconfirmed.note(call.record);
    else if (call.start && wasSent(call)) unconfirmed.add(call.start);
  }
  return unconfirmed;
}

export function stepsOf(entries: readonly Entry[]): StepEntry[] {
  return entries.filter((entry) => entry.kind === 'step');
}

export function historyOf(entries: readonly Entry[]): Message[] {
  return entries.flatMap((entry): Message[] => {
    if (entry.kind === 'prompt') return [{ role: 'user', text: entry.text }];
    return entry.kind === 'step' ? messagesOf(entry) : [];
  });
}

/** A prompt, with the steps that replied to it. */
export interface Turn {
  prompt: string;
  steps: StepEntry[];
  /** How its last run ended. `interrupted`: the panel closed, or the run is still under way. */
  end: RunEnd['kind'] | 'interrupted';
}

export function turnsOf(entries: readonly Entry[]): Turn[] {
  const turns: Turn[] = [];
  for (const entry of entries) {
    if (entry.kind === 'prompt') turns.push({ prompt: entry.text, steps: [], end: 'interrupted' });
    const turn = turns.at(-1);
    if (!turn) continue;
    if (entry.kind === 'step' && entry.reply) turn.steps.push(entry);
    turn.end = endOf(entry);
  }
  return turns;
}

/** How a turn ended, if this is its last entry. */
export function endOf(last: Entry): Turn['end'] {
  if (last.kind === 'end') return last.end.kind;
  return last.kind === 'step' && last.reply?.calls.length === 0 ? 'answered' : 'interrupted';
}

/** Each step with its exact request, where that was kept. */
export function* requestsOf(entries: readonly Entry[]): Generator<[StepEntry, string | undefined]> {
  let request = '';
  for (const step of stepsOf(entries)) {
    if (step.exchange) request = applyPatch(request, step.exchange.request);
    yield [step, step.exchange && request];
  }
}

/** The last prompt's place, if no model has replied to it. */
export function unansweredPrompt(entries: readonly Entry[]): number | undefined {
  const at = entries.findLastIndex(({ kind }) => kind === 'prompt');
  return at < 0 || stepsOf(entries.slice(at)).some(({ reply }) => reply) ? undefined : at;
}

export interface ToolChanges {
  added: string[];
  removed: string[];
  changed: string[];
}

export function toolChanges(before: readonly ToolPrint[], now: readonly ToolPrint[]): ToolChanges {
  const hashes = new Map(before.map(({ name, hash }) => [name, hash]));
  const changes: ToolChanges = { added: [], removed: [], changed: [] };
  for (const { name, hash } of now) {
    if (hashes.get(name) !== hash) changes[hashes.has(name) ? 'changed' : 'added'].push(name);
    hashes.delete(name);
  }
  return { ...changes, removed: [...hashes.keys()] };
}
