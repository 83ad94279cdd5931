import { messageOf } from '../../../core/base/errors.ts';
import {
  withinReadLimit,
  type Markup,
  type MarkupReading,
} from '../../../core/runs/lint/markup.ts';
import { pause } from '../../../core/base/pause.ts';
import type { Frame } from '../../../core/tools/host.ts';
import type { Tab } from '../../services.ts';

const SHORTEST_PAUSE_MS = 200;

/** Keeps a reading of each trusted frame of a tab, and reads a frame again when it changes. */
export class MarkupWatcher {
  readonly #tab: Tab;
  readonly #onChange: () => void;
  readonly #unsubscribe: () => void;
  #readings = new Map<string, MarkupReading>();

  constructor(tab: Tab, onChange: () => void) {
    this.#tab = tab;
    this.#onChange = onChange;
    this.#unsubscribe = tab.host.subscribe(() => this.#followFrames());
    this.#followFrames();
  }

  readingOf({ documentId }: Frame): MarkupReading {
    return this.#readings.get(documentId) ?? {};
  }

  stop(): void {
    this.#unsubscribe();
    this.#readings.clear();
  }

  #followFrames(): void {
    const earlier = this.#readings;
    const ready = this.#tab.host.frames().filter(({ status }) => status === 'ready');
    this.#readings = new Map(ready.map(({ documentId: id }) => [id, earlier.get(id) ?? {}]));
    for (const frame of ready) if (!earlier.has(frame.documentId)) void this.#keepReading(frame);
  }

  async #keepReading(frame: Frame): Promise<void> {
    const reading = this.readingOf(frame);
    try {
      while (this.readingOf(frame) === reading) {
        const started = performance.now();
        const markup = await this.#collect(frame, reading);
        const tookMs = performance.now() - started;
        if (JSON.stringify(markup) !== JSON.stringify(reading.markup)) {
          Object.assign(reading, { markup, failure: undefined });
          this.#onChange();
        }
        // Reading runs on the page's thread, and may take at most a fifth of its time.
        const rest = pause(Math.max(SHORTEST_PAUSE_MS, tookMs * 4));
        await Promise.all([this.#tab.host.markup.changed(frame), rest]);
      }
    } catch (error) {
      // A navigation ends the wait too, and the host will soon have dropped the frame.
      await pause(SHORTEST_PAUSE_MS);
      this.#fail(reading, error);
    }
  }

  /** A stuck page is reported at the time limit, but may still answer, as when its dialog closes. */
  async #collect(frame: Frame, reading: MarkupReading): Promise<Markup> {
    const collecting = this.#tab.host.markup.collect(frame);
    const ended = Promise.allSettled([collecting]);
    await withinReadLimit(ended).catch((error: unknown) => this.#fail(reading, error));
    return collecting;
  }

  #fail(reading: MarkupReading, error: unknown): void {
    Object.assign(reading, { markup: undefined, failure: messageOf(error) });
    this.#onChange();
  }
}
