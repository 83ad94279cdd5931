import * as v from 'valibot';
import { messageOf } from '../core/errors.ts';
import {
  describeLeftOut,
  mergeActions,
  withinReadLimit,
  type Markup,
} from '../core/lint/markup.ts';
import type { Frame } from '../core/tools/host.ts';
import script from '../page/markup/index.ts?source';
import { Failure } from './failure.ts';
import { warn } from './output.ts';
import type { Target } from './target/target.ts';

// The script runs among the page's own, which may have replaced anything that it uses.
const ACTIONS = v.array(v.string());
const MARKUP: v.GenericSchema<Markup> = v.object({
  actions: ACTIONS,
  leftOut: v.number(),
  elements: v.array(
    v.object({
      key: v.number(),
      selector: v.string(),
      tag: v.string(),
      action: v.optional(v.string()),
      formTool: v.optional(v.string()),
      submits: v.boolean(),
      hasOnclick: v.boolean(),
      native: v.boolean(),
      role: v.optional(v.string()),
      focusable: v.boolean(),
      named: v.boolean(),
      described: v.boolean(),
    }),
  ),
});

/** The `data-agent-action` values of any kind of target, for its contract. */
export async function actionsOf(target: Target): Promise<string[]> {
  if (!target.browserFrame) return target.actions ?? [];
  return mergeActions((await readFrames(target, 'actions', ACTIONS)).map(([, list]) => list));
}

/** The markup of a page's trusted frames, by frame id. */
export async function markupOf(target: Target): Promise<Map<string, Markup>> {
  const read = await readFrames(target, 'collect', MARKUP);
  for (const [{ url }, markup] of read) {
    if (markup.leftOut > 0) warn(describeLeftOut(markup, url));
  }
  return new Map(read.map(([{ id }, markup]) => [id, markup]));
}

async function readFrames<T>(
  target: Target,
  reader: 'actions' | 'collect',
  schema: v.GenericSchema<T>,
): Promise<[Frame, T][]> {
  const read = async (frame: Frame): Promise<[Frame, T][]> => {
    const handle = target.browserFrame!(frame);
    if (!handle) return [];
    try {
      const value = await withinReadLimit(handle.evaluate(`${script}.${reader}()`));
      return [[frame, v.parse(schema, value)]];
    } catch (error) {
      if (!frame.isTop && handle.isDetached()) return [];
      const [cause] = messageOf(error).replace('frame.evaluate: ', '').split('\n');
      throw new Failure(`Cannot read the markup of ${frame.url}. ${cause}`);
    }
  };
  const ready = target.host.frames().filter(({ status }) => status === 'ready');
  return (await Promise.all(ready.map(read))).flat();
}
