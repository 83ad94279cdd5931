import { storedText, type TextFormat } from '../secrets/stored-text.ts';
import type { Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';
import type { Stored } from '../../stored.ts';

const KEPT_DRAFTS = 50;

interface SavedDrafts {
  /** The latest first. */
  drafts: { tabId: number; text: string }[];
}

export const PROMPT_DRAFTS: TextFormat<SavedDrafts> = {
  key: 'prompt-drafts',
  version: 1,
  initial: { drafts: [] },
  mask: ({ drafts }, masker) => ({
    drafts: drafts.map(({ tabId, text }) => ({ tabId, text: masker.text(text) })),
  }),
};

/** The unsent prompt of each browser tab. The saved copy has its known secrets masked. */
export class Drafts {
  readonly loaded: Promise<void>;
  readonly #saved: Stored<SavedDrafts>;
  readonly #typed = new WeakMap<Tab, string>();

  constructor(panel: Panel) {
    this.#saved = storedText(panel, PROMPT_DRAFTS);
    this.loaded = this.#saved.loaded;
  }

  get(tab: Tab): string {
    const saved = this.#saved.getState().drafts.find(({ tabId }) => tabId === tab.id);
    return this.#typed.get(tab) ?? saved?.text ?? '';
  }

  set(tab: Tab, text: string): void {
    if (text === this.get(tab)) return;
    this.#typed.set(tab, text);
    const others = this.#saved.getState().drafts.filter(({ tabId }) => tabId !== tab.id);
    const own = text === '' ? [] : [{ tabId: tab.id, text }];
    this.#saved.setState({ drafts: [...own, ...others].slice(0, KEPT_DRAFTS) });
  }
}
