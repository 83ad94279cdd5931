import { requestsOf, type Conversation } from './conversation.ts';
import { storable } from './storable.ts';

/** A conversation for a bug report: whole requests, no passwords, and never the key. */
export function exportConversation(conversation: Conversation): string {
  const { origin, entries } = storable(conversation);
  const requests = new Map(requestsOf(entries));
  const exported = entries.map((entry) => {
    if (entry.kind === 'prompt') return { kind: entry.kind, text: entry.text };
    if (entry.kind === 'end') return { kind: entry.kind, end: entry.end };
    const { kind, model, text, usage, durationMs, exchange } = entry;
    return {
      kind,
      model,
      tools: entry.tools.map(({ name }) => name),
      text,
      calls: entry.calls.map(({ asked, record, response }) => ({ asked, record, response })),
      usage,
      durationMs,
      exchange: exchange && { ...exchange, request: requests.get(entry) },
    };
  });
  const file = { format: 'toolscope-conversation', version: 1, origin, entries: exported };
  return `${JSON.stringify(file, null, 2)}\n`;
}
