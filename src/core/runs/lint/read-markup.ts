import { messageOf } from '../../base/errors.ts';
import type { Frame, ToolHost } from '../../tools/host.ts';
import { mergeActions, withinReadLimit, type Markup, type MarkupReading } from './markup.ts';
import type { ElementQuery, ElementsSeen } from './markup.ts';

/** Reads one trusted frame. Each method gives `undefined` if the frame has been removed. */
export interface MarkupReader {
  /** How long a frame may take to answer. The default is `READ_LIMIT_MS`. */
  readonly limitMs?: number;
  /** The frame's `data-agent-action` values. This is cheaper than `collect`. */
  actions(frame: Frame): Promise<string[] | undefined>;
  collect(frame: Frame): Promise<Markup | undefined>;
  /** Gives `null` for a selector that is not valid. */
  query(frame: Frame, queries: ElementQuery[]): Promise<(ElementsSeen | null)[] | undefined>;
}

/** A host that can read its markup, if it has any. A module and a file of tools have none. */
export interface MarkupHost extends ToolHost {
  readonly markup?: MarkupReader;
}

/** The markup of a host's trusted frames, by frame id. */
export async function readMarkup(
  host: MarkupHost,
): Promise<Map<string, MarkupReading> | undefined> {
  const { markup } = host;
  if (!markup) return undefined;
  const readings = await readFrames(host, (frame) => markup.collect(frame));
  return new Map(
    readings.map(({ frame, value, failure }) => [frame.id, { markup: value, failure }]),
  );
}

/** The `data-agent-action` values of a host's trusted frames. Rejects if a frame cannot be read. */
export async function readActions(host: MarkupHost): Promise<string[] | undefined> {
  const { markup } = host;
  if (!markup) return undefined;
  const readings = await readFrames(host, (frame) => markup.actions(frame));
  const failed = readings.find(({ failure }) => failure !== undefined);
  if (failed) throw new Error(`Cannot read the markup of ${failed.frame.url}. ${failed.failure}`);
  return mergeActions(readings.map(({ value }) => value ?? []));
}

function readFrames<T>(
  host: MarkupHost,
  read: (frame: Frame) => Promise<T>,
): Promise<{ frame: Frame; value?: T; failure?: string }[]> {
  const ready = host.frames().filter(({ status }) => status === 'ready');
  return Promise.all(
    ready.map((frame) =>
      withinReadLimit(read(frame), host.markup?.limitMs).then(
        (value) => ({ frame, value }),
        (error: unknown) => ({ frame, failure: messageOf(error) }),
      ),
    ),
  );
}
