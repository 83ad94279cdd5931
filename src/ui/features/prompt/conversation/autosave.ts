import { messageOf } from '../../../../core/base/errors.ts';
import type { Archive } from './archive.ts';
import type { Conversation } from './conversation.ts';

export interface Autosave {
  save: (conversation: Conversation) => void;
  /** Resolves once everything given so far has been saved, or has failed to be. */
  saved: () => Promise<void>;
}

/**
 * Saves one state at a time, and skips any that a newer one replaces. An empty conversation is
 * deleted.
 */
export function autosave(
  archive: Archive,
  onOutcome: (failure: string | undefined) => void,
): Autosave {
  const waiting = new Map<string, Conversation>();
  let draining: Promise<void> | undefined;

  const drain = async (): Promise<void> => {
    for (const [id, conversation] of waiting) {
      waiting.delete(id);
      const isEmpty = conversation.entries.length === 0;
      const saved = isEmpty
        ? archive.delete(archive.savedId(conversation))
        : archive.save(conversation);
      onOutcome(await saved.then(() => undefined, messageOf));
    }
    draining = undefined;
  };

  return {
    save(conversation) {
      waiting.set(conversation.id, conversation);
      draining ??= drain();
    },
    saved: async () => draining,
  };
}
