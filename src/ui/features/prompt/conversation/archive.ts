import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { Masked } from '../../../../core/secrets/masked.ts';
import type { Masker } from '../../../../core/secrets/masker.ts';
import { CONVERSATION_VERSION, migrated, type Conversation } from './conversation.ts';
import { storable } from './storable.ts';

export const KEPT_CONVERSATIONS = 50;

export interface Summary {
  id: string;
  origin: string;
  /** The first prompt. */
  title: string;
  /** Milliseconds since the epoch. */
  savedAt: number;
  /** Differs for each save. */
  revision: string;
}

interface Schema extends DBSchema {
  summaries: { key: string; value: Summary };
  conversations: { key: string; value: Masked<Conversation> };
}

const STORES = ['summaries', 'conversations'] as const;
const latestFirst = (one: Summary, other: Summary): number => other.savedAt - one.savedAt;

/** The saved conversations of all windows, in IndexedDB. */
export class Archive {
  #database?: Promise<IDBPDatabase<Schema>>;
  /** Where each conversation of this panel was last saved or read. */
  readonly #places = new Map<string, Pick<Summary, 'id' | 'revision'>>();
  readonly #masker: Masker;

  constructor(masker: Masker) {
    this.#masker = masker;
  }

  async list(): Promise<Summary[]> {
    return (await (await this.#open()).getAll('summaries')).sort(latestFirst);
  }

  async read(id: string): Promise<Conversation> {
    const transaction = (await this.#open()).transaction(STORES);
    const summary = await transaction.objectStore('summaries').get(id);
    const conversation = await transaction.objectStore('conversations').get(id);
    if (!summary || !conversation) throw new Error('It has been deleted.');
    if (conversation.version > CONVERSATION_VERSION) throw new Error('A newer Toolscope saved it.');
    this.#places.set(id, summary);
    return migrated(conversation);
  }

  /** Saves without secrets. If another window has changed it meanwhile, both versions are kept. */
  async save(conversation: Conversation): Promise<void> {
    const safe = storable(conversation, this.#masker);
    const transaction = (await this.#open()).transaction(STORES, 'readwrite');
    const summaries = transaction.objectStore('summaries');
    const conversations = transaction.objectStore('conversations');
    const write = async (): Promise<Summary> => {
      const all = (await summaries.getAll()).sort(latestFirst);
      const summary = summaryOf(safe, this.#idFor(conversation, all));
      const surplus = all.filter(({ id }) => id !== summary.id).slice(KEPT_CONVERSATIONS - 1);
      await Promise.all([
        summaries.put(summary),
        conversations.put({ ...safe, id: summary.id }),
        ...surplus.flatMap(({ id }) => [summaries.delete(id), conversations.delete(id)]),
      ]);
      return summary;
    };
    const [summary] = await Promise.all([write(), transaction.done]);
    this.#places.set(conversation.id, summary);
  }

  /** Masks the saved conversations again where `isExposed` finds a secret in one. */
  async maskAgain(isExposed: (text: string) => boolean): Promise<void> {
    const database = await this.#open();
    for (const id of await database.getAllKeys('conversations')) {
      const transaction = database.transaction(STORES, 'readwrite');
      const [summaries, conversations] = [
        transaction.objectStore('summaries'),
        transaction.objectStore('conversations'),
      ];
      const [summary, saved] = await Promise.all([summaries.get(id), conversations.get(id)]);
      if (!summary || !saved || saved.version > CONVERSATION_VERSION) continue;
      if (!isExposed(JSON.stringify(saved))) continue;
      const safe = storable(migrated(saved), this.#masker);
      const { title } = summaryOf(safe, id);
      await Promise.all([
        conversations.put(safe),
        summaries.put({ ...summary, title }),
        transaction.done,
      ]);
    }
  }

  async delete(id: string): Promise<void> {
    const transaction = (await this.#open()).transaction(STORES, 'readwrite');
    await Promise.all([
      ...STORES.map((name) => transaction.objectStore(name).delete(id)),
      transaction.done,
    ]);
  }

  /** The id that a conversation of this panel is saved under. */
  savedId({ id }: Conversation): string {
    return this.#places.get(id)?.id ?? id;
  }

  #idFor(conversation: Conversation, all: Summary[]): string {
    const id = this.savedId(conversation);
    const saved = all.find((summary) => summary.id === id);
    const isOurs = !saved || saved.revision === this.#places.get(conversation.id)?.revision;
    return isOurs ? id : crypto.randomUUID();
  }

  #open(): Promise<IDBPDatabase<Schema>> {
    return (this.#database ??= openDB<Schema>('toolscope-conversations', 1, {
      upgrade(database) {
        for (const name of STORES) database.createObjectStore(name, { keyPath: 'id' });
      },
    }));
  }
}

function summaryOf({ origin, entries: [first] }: Conversation, id: string): Summary {
  const title = first?.kind === 'prompt' ? first.text.slice(0, 200) : '';
  return { id, origin, title, savedAt: Date.now(), revision: crypto.randomUUID() };
}
