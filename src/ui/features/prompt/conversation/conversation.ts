import type { Exchange, Message } from '../../../../core/agent/model.ts';
import type { RunEnd } from '../../../../core/agent/run-end.ts';
import { messagesOf, type AgentCall, type Step } from '../../../../core/agent/step.ts';
import type { Tool } from '../../../../core/tools/tool.ts';
import type { ToolChoice } from '../../../panel.ts';
import { applyPatch, type TextPatch } from './text-patch.ts';

export const CONVERSATION_VERSION = 1;

export interface Conversation {
  version: typeof CONVERSATION_VERSION;
  id: string;
  /** The site that it was last on. */
  origin: string;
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

export function stepsOf(entries: readonly Entry[]): StepEntry[] {
  return entries.filter((entry) => entry.kind === 'step');
}

export function historyOf(entries: readonly Entry[]): Message[] {
  return entries.flatMap((entry): Message[] => {
    if (entry.kind === 'prompt') return [{ role: 'user', text: entry.text }];
    return entry.kind === 'step' ? messagesOf(entry) : [];
  });
}

/** Each prompt, with the steps that replied to it. */
export function turnsOf(entries: readonly Entry[]): { prompt: string; steps: StepEntry[] }[] {
  const turns: ReturnType<typeof turnsOf> = [];
  for (const entry of entries) {
    if (entry.kind === 'prompt') turns.push({ prompt: entry.text, steps: [] });
    if (entry.kind === 'step' && entry.reply) turns.at(-1)?.steps.push(entry);
  }
  return turns;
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
