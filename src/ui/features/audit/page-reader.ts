import type { Snapshot } from '../../../core/runs/lint/audit.ts';
import type { Frame } from '../../../core/tools/host.ts';
import type { ToolsFile } from '../../../core/tools/tools-file.ts';
import type { Tab } from '../../services.ts';
import { MarkupWatcher } from './markup-watcher.ts';

/** Takes snapshots of a tab without waiting. A snapshot says whether more is still to come. */
export class PageReader {
  readonly #tab: Tab;
  readonly #markup: MarkupWatcher;
  readonly #onChange: () => void;
  #wait?: { documents: string; baseline?: ToolsFile; abort: AbortController; ended?: boolean };

  constructor(tab: Tab, onChange: () => void) {
    this.#tab = tab;
    this.#markup = new MarkupWatcher(tab, onChange);
    this.#onChange = onChange;
  }

  snapshot(frames: readonly Frame[], baseline: ToolsFile | undefined): Snapshot {
    const ready = frames.filter(({ status }) => status === 'ready');
    const markup = new Map(ready.map((frame) => [frame.id, this.#markup.readingOf(frame)]));
    const isRead = [...markup.values()].every((reading) => reading.markup ?? reading.failure);
    return { frames, markup, baseline, pending: !this.#hasSettled(frames, baseline) || !isRead };
  }

  stop(): void {
    this.#markup.stop();
    this.#wait?.abort.abort();
  }

  /** Starts a new wait for the page's tools at each new document, and at each new comparison. */
  #hasSettled(frames: readonly Frame[], baseline: ToolsFile | undefined): boolean {
    const trusted = frames.filter(({ status }) => status === 'ready' || status === 'connecting');
    const documents = trusted.map(({ documentId }) => documentId).join();
    if (this.#wait?.documents === documents && this.#wait.baseline === baseline) {
      return this.#wait.ended === true;
    }
    this.#wait?.abort.abort();
    const wait = { documents, baseline, abort: new AbortController(), ended: false };
    this.#wait = wait;
    const end = (): void => {
      wait.ended = true;
      if (!wait.abort.signal.aborted) this.#onChange();
    };
    this.#tab.host.settled(wait.abort.signal).then(end, end);
    return false;
  }
}
