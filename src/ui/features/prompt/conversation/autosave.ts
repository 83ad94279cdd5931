import { messageOf } from '../../../../core/errors.ts';
import type { Archive } from './archive.ts';
import type { Conversation } from './conversation.ts';

/** Saves one at a time, and skips the states that a later one has overtaken. An empty one is deleted. */
export function autosave(
  archive: Archive,
  onOutcome: (failure: string | undefined) => void,
): (conversation: Conversation) => void {
  const waiting = new Map<string, Conversation>();
  let isSaving = false;

  const drain = async (): Promise<void> => {
    isSaving = true;
    for (const [id, conversation] of waiting) {
      waiting.delete(id);
      const isEmpty = conversation.entries.length === 0;
      const saved = isEmpty
        ? archive.delete(archive.savedId(conversation))
        : archive.save(conversation);
      onOutcome(await saved.then(() => undefined, messageOf));
    }
    isSaving = false;
  };

  return (conversation) => {
    waiting.set(conversation.id, conversation);
    if (!isSaving) void drain();
  };
}
