import { createStore, type StoreApi } from 'zustand';
import { InputError, messageOf } from '../../../core/base/errors.ts';
import { exactText, type Exact } from '../../../core/runs/evals/file/exact.ts';
import { EVAL_LIMITS } from '../../../core/runs/evals/limits.ts';
import { readEntries, type CaseEntry } from '../../../core/runs/evals/file/read-file.ts';
import { JsonDocument } from '../../../core/runs/evals/file/json-document.ts';
import { decodeFile } from '../../../core/base/json/file.ts';
import { toPointer } from '../../../core/base/json/pointer.ts';
import { writtenCalls } from '../../../core/runs/evals/run/transcript.ts';
import { asWritten, MASK } from '../../../core/secrets/masked.ts';
import type { Masker } from '../../../core/secrets/masker.ts';
import { mayHaveNamedSecret } from '../../../core/secrets/named-values.ts';
import { isPasswordName } from '../../../core/secrets/names.ts';
import { perPanel, type Panel } from '../../panel.ts';
import { saveFile } from '../../save-file.ts';
import type { Stored } from '../../stored.ts';
import { storedText, type TextFormat } from '../secrets/stored-text.ts';
import { draftsAfter, isAt, type Draft, type Spot } from './drafts.ts';

export interface WorkingFile {
  /** Ties runs to their file, since many files share a name. Empty for the first file. */
  id: string;
  name: string;
  /** Always an array in JSON, but its cases may be malformed. */
  text: string;
  /** It has changes that are in no file on disk. */
  isEdited: boolean;
  /**
   * The page on which a case without a `url` starts, and against which a `url` is read. Empty means
   * the active tab.
   */
  startUrl: string;
  drafts: readonly Draft[];
  /** It was read back from disk after the browser had quit, so masks stand where its secrets were. */
  lostSecrets?: boolean;
}

export const WORKING_FILE: TextFormat<WorkingFile> = {
  key: 'evals',
  version: 2,
  initial: {
    id: '',
    name: 'evals.json',
    text: '[]\n',
    isEdited: false,
    startUrl: '',
    drafts: [],
    lostSecrets: undefined,
  },
  migrate: (state) => ({ ...(state as WorkingFile), id: '', drafts: [] }),
  mask: maskFile,
  keepsWhole: true,
};

/** The shared masker must not learn a password that is only half typed. */
function maskFile(file: WorkingFile, masker: Masker): WorkingFile {
  const own = masker.apart();
  const entries = mayHaveNamedSecret(file.text) ? readEntries(file.text, 'The file') : [];
  for (const { args } of entries.flatMap((entry) =>
    'problem' in entry ? [] : writtenCalls(entry),
  )) {
    own.learnArguments({}, args);
  }
  const [text, startUrl] = [own.text(file.text), own.text(file.startUrl)];
  const drafts = file.drafts.filter(
    ({ path, text }) =>
      !path.some((key) => isPasswordName(String(key))) && own.split({}, text).args === text,
  );
  return {
    ...file,
    text,
    startUrl,
    drafts,
    lostSecrets: file.lostSecrets || text !== file.text || undefined,
  };
}

export function newWorkingFile(fields: Partial<WorkingFile> = {}): WorkingFile {
  return { ...WORKING_FILE.initial, id: crypto.randomUUID(), ...fields };
}

export type Pane = 'edit' | 'json' | 'result';

interface Place {
  isLoaded: boolean;
  section: 'cases' | 'wording' | 'runs';
  showsOptions: boolean;
  selected: number;
  pane: Pane;
  error?: string;
  /** What “Save as eval” left out. */
  notice?: string;
  /** A file that is to replace one with unsaved changes. */
  incoming?: WorkingFile;
  /** The files before the latest edits, the newest last. */
  undoable: readonly { file: WorkingFile; selected: number }[];
}

const UNDO_STEPS = 50;
const TOO_LARGE = 'exceeds the panel’s limit of 1 MB. The command line takes larger files.';

/** The open evals file, and the user's place in it. */
export class Workspace {
  readonly file: Stored<WorkingFile>;
  readonly place: StoreApi<Place> = createStore<Place>(() => ({
    isLoaded: false,
    section: 'cases',
    showsOptions: false,
    selected: 0,
    pane: 'edit',
    undoable: [],
  }));
  #parsed?: { source: JsonDocument; entries: CaseEntry[] };
  #lastField?: string;

  constructor(panel: Panel) {
    this.file = storedText(panel, WORKING_FILE);
    void this.file.loaded.then(() => {
      const { name, text, lostSecrets } = this.file.getState();
      const notice = `Secrets are not kept once the browser quits, so ${name} has ${MASK} in their place. Open the file again, or type them in.`;
      this.place.setState({
        isLoaded: true,
        ...(lostSecrets && text.includes(MASK) && { notice }),
      });
    });
  }

  get source(): JsonDocument {
    return this.#parse(this.file.getState().text).source;
  }

  get entries(): CaseEntry[] {
    return this.#parse(this.file.getState().text).entries;
  }

  /** Keystrokes in one `field` are undone as one. Throws if the file would grow too large. */
  edit(next: JsonDocument, field?: string): void {
    if (next.text.length > EVAL_LIMITS.panelFileSize) throw new InputError(`The file ${TOO_LARGE}`);
    const drafts = draftsAfter(this.file.getState().drafts, this.source, next);
    this.#replace({ text: next.text, isEdited: true, drafts }, field);
  }

  /** Keeps what was typed into a field that the file cannot take. Undo takes it back like an edit. */
  keepDraft(draft: Draft): void {
    const others = this.file.getState().drafts.filter((each) => !isAt(each, draft));
    this.#replace({ drafts: [...others, draft], isEdited: true }, `draft ${toPointer(draft.path)}`);
  }

  dropDraft(spot: Spot): void {
    const { drafts } = this.file.getState();
    if (!drafts.some((each) => isAt(each, spot))) return;
    this.file.setState({ drafts: drafts.filter((each) => !isAt(each, spot)) });
  }

  /** Shows the failure of an action that has no field to show it at. */
  async attempt(action: () => void | Promise<void>): Promise<void> {
    try {
      this.place.setState({ error: undefined, notice: undefined });
      await action();
    } catch (error) {
      this.place.setState({ error: messageOf(error) });
    }
  }

  addCase(fields: Exact): void {
    this.insertCase(this.entries.length, exactText(fields, 2));
  }

  insertCase(index: number, json: string): void {
    this.edit(this.source.insert([], index, json));
    this.place.setState({ section: 'cases', selected: index, pane: 'edit' });
  }

  undo(): void {
    const { undoable } = this.place.getState();
    const last = undoable.at(-1);
    if (!last) return;
    this.#lastField = undefined;
    const { id, startUrl } = this.file.getState();
    // The file on disk may hold any later state, so this one counts as unsaved.
    const kept = last.file.id === id ? { isEdited: true, startUrl } : {};
    this.file.setState({ ...last.file, ...kept });
    this.place.setState({ undoable: undoable.slice(0, -1), selected: last.selected });
  }

  /** Opens a file, unless the user must first agree to leave their changes. */
  offer(file: WorkingFile): void {
    if (this.file.getState().isEdited) this.place.setState({ incoming: file });
    else this.open(file);
  }

  open(file: WorkingFile): void {
    this.#replace(file);
    this.place.setState({ section: 'cases', selected: 0, pane: 'edit', incoming: undefined });
  }

  save(): void {
    const { name, text } = this.file.getState();
    saveFile(name, [asWritten(text)]);
    this.file.setState({ isEdited: false });
  }

  #replace(next: Partial<WorkingFile>, field?: string): void {
    if (field === undefined || field !== this.#lastField) {
      this.place.setState(({ undoable, selected }) => ({
        undoable: [...undoable, { file: this.file.getState(), selected }].slice(-UNDO_STEPS),
      }));
    }
    this.#lastField = field;
    this.file.setState(next);
  }

  #parse(text: string): { source: JsonDocument; entries: CaseEntry[] } {
    if (this.#parsed?.source.text !== text) {
      this.#parsed = { source: new JsonDocument(text), entries: readEntries(text, 'The file') };
    }
    return this.#parsed;
  }
}

/**
 * Throws an InputError if this is not an evals file. A malformed case can be fixed in the editor.
 */
export async function readWorkingFile(file: File): Promise<WorkingFile> {
  if (file.size > EVAL_LIMITS.panelFileSize) throw new InputError(`${file.name} ${TOO_LARGE}`);
  const text = decodeFile(new Uint8Array(await file.arrayBuffer()), file.name);
  readEntries(text, file.name);
  return newWorkingFile({ name: file.name, text });
}

export const workspaceOf = perPanel((panel) => new Workspace(panel));
