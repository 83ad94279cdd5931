import { createStore, type StoreApi } from 'zustand';
import type { Draft } from '../../../core/calls/form/draft.ts';
import { withoutKnown, withoutPasswords } from '../../../core/calls/form/secrets.ts';
import type { Masker } from '../../../core/secrets/masker.ts';
import { toolKey, type Tool } from '../../../core/tools/tool.ts';
import { loadMasker, maskerOf } from '../secrets/masker.ts';
import { perPanel, type Panel } from '../../panel.ts';
import type { Stored } from '../../stored.ts';
import { storedText, type TextFormat } from '../secrets/stored-text.ts';

export const MOST_DRAFTS = 100;
/** In characters of the stored JSON. A larger draft lasts only while the panel is open. */
export const LARGEST_DRAFT = 200_000;
/** A key is drawn first. Nobody can close the panel this soon after it. */
const SAVE_DELAY_MS = 20;

interface Saved {
  /** The last edited first. */
  drafts: { tool: string; draft: Draft }[];
}

/** Version 2 only added the optional `unansweredKey`, so version 1 is read as it is. */
export const DRAFTS: TextFormat<Saved> = {
  key: 'drafts',
  version: 2,
  initial: { drafts: [] },
  // A draft has lost its passwords already, by its tool's schema. Here go those learnt since.
  mask: ({ drafts }, masker) => ({
    drafts: drafts.map(({ tool, draft }) => ({ tool, draft: withoutKnown(draft, masker) })),
  }),
};

export interface OpenDraft {
  /** Absent until the user changes something, so that an untouched form follows its schema. */
  draft?: Draft;
  /** Goes up when the draft is replaced as a whole, and the controls must start over. */
  generation: number;
  /** Arguments from another view. The form takes them over, as only it knows the tool's passwords. */
  offered?: Draft;
  /** The draft that `overwrite` replaced. Undo can restore it until the next edit. */
  overwritten?: Draft;
  tooLarge?: boolean;
}

type DraftOwner = Pick<Tool, 'origin' | 'name' | 'inputSchema' | 'form'>;

/** Each tool's draft: whole in memory, and without its passwords in storage. */
class Drafts {
  readonly isLoaded: StoreApi<boolean> = createStore(() => false);
  readonly #saved: Stored<Saved>;
  readonly #open = new Map<string, StoreApi<OpenDraft>>();
  readonly #masker: Masker;
  readonly #edited = new Map<string, DraftOwner>();
  readonly #unsaved = new Map<string, DraftOwner>();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(panel: Panel) {
    this.#saved = storedText(panel, DRAFTS);
    this.#masker = maskerOf(panel);
    void Promise.all([this.#saved.loaded, loadMasker(panel)]).then(() =>
      this.isLoaded.setState(true),
    );
    // When a field becomes a secret, or stops being one, the stored drafts must follow.
    panel.settings.subscribe(({ notSecret }, before) => {
      if (notSecret === before.notSecret) return;
      for (const [key, tool] of this.#edited) this.#unsaved.set(key, tool);
      this.save();
    });
  }

  /** Call it once `isLoaded`, unless the draft is about to be replaced. */
  of(tool: DraftOwner): StoreApi<OpenDraft> {
    const key = toolKey(tool);
    if (!this.#open.has(key)) {
      const saved = this.#saved.getState().drafts.find((each) => each.tool === key);
      this.#open.set(
        key,
        createStore<OpenDraft>(() => ({ draft: saved?.draft, generation: 0 })),
      );
    }
    return this.#open.get(key)!;
  }

  edit(tool: DraftOwner, draft: Draft | undefined): void {
    this.of(tool).setState({ draft, overwritten: undefined });
    this.#edited.set(toolKey(tool), tool);
    this.#unsaved.set(toolKey(tool), tool);
    // Typing on does not put the save off, since Chrome may drop one made as the panel closes.
    this.#timer ??= setTimeout(this.save, SAVE_DELAY_MS);
  }

  replace(tool: DraftOwner, draft: Draft | undefined): void {
    this.of(tool).setState(({ generation }) => ({
      generation: generation + 1,
      offered: undefined,
    }));
    this.edit(tool, draft);
  }

  /** Replaces what the user sees, in a way that can be undone. */
  overwrite(tool: DraftOwner, overwritten: Draft, draft: Draft | undefined): void {
    this.replace(tool, draft);
    this.of(tool).setState({ overwritten });
  }

  offer(tool: DraftOwner, offered: Draft): void {
    this.of(tool).setState({ offered });
  }

  /** Stores the pending edits now. */
  readonly save = (): void => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const [key, tool] of this.#unsaved) {
      const { draft, tooLarge: wasTooLarge = false } = this.of(tool).getState();
      const tooLarge = !!draft && JSON.stringify(draft).length > LARGEST_DRAFT;
      if (tooLarge !== wasTooLarge) this.of(tool).setState({ tooLarge });
      const own =
        draft && !tooLarge
          ? [{ tool: key, draft: withoutPasswords(tool, draft, this.#masker) }]
          : [];
      this.#saved.setState(({ drafts }) => ({
        drafts: [...own, ...drafts.filter((each) => each.tool !== key)].slice(0, MOST_DRAFTS),
      }));
    }
    this.#unsaved.clear();
  };
}

export const draftsOf: (panel: Panel) => Drafts = perPanel((panel) => new Drafts(panel));
