import { wasSent } from '../../../../core/agent/step.ts';
import { fileText } from '../../../../core/secrets/file-text.ts';
import type { Masked } from '../../../../core/secrets/masked.ts';
import type { Masker } from '../../../../core/secrets/masker.ts';
import { requestsOf, rewordedIn, type Conversation } from './conversation.ts';
import { storable } from './storable.ts';

/** A conversation for a bug report: whole requests, and no secrets. */
export function exportConversation(conversation: Conversation, masker: Masker): Masked {
  const { origin, entries } = storable(conversation, masker);
  const requests = new Map(requestsOf(entries));
  const exported = entries.map((entry) => {
    if (entry.kind === 'prompt') return { kind: entry.kind, text: entry.text };
    if (entry.kind === 'end') return { kind: entry.kind, end: entry.end };
    const { kind, model, text, usage, durationMs, exchange } = entry;
    const reworded = rewordedIn(entry);
    return {
      kind,
      model,
      tools: entry.tools.map(({ name }) => name),
      reworded: reworded.length > 0 ? reworded : undefined,
      gaps: entry.gaps?.length ? entry.gaps : undefined,
      warnings: entry.warnings,
      text,
      calls: entry.calls.map((call) => {
        const { asked, record, response } = call;
        return record ? { asked, record, response } : { asked, sent: wasSent(call) };
      }),
      usage,
      durationMs,
      exchange: exchange && { ...exchange, request: requests.get(entry) },
    };
  });
  const file = { format: 'toolscope-conversation', version: 1, origin, entries: exported };
  return fileText(masker, file);
}
