import * as v from 'valibot';
import { messageOf } from '../../core/errors.ts';
import {
  mergeActions,
  withinReadLimit,
  type Markup,
  type MarkupReading,
} from '../../core/lint/markup.ts';
import type { Frame } from '../../core/tools/host.ts';
import script from '../../page/markup/index.ts?source';
import { Failure } from '../failure.ts';
import type { Target } from '../target/target.ts';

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
      formKey: v.optional(v.number()),
      required: v.optional(v.object({ name: v.string(), blocksSubmit: v.boolean() })),
      declares: v.optional(
        v.object({
          name: v.optional(v.string()),
          description: v.optional(v.string()),
          autoSubmit: v.optional(v.string()),
          hasSubmitButton: v.boolean(),
        }),
      ),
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
  const readings = await readFrames(target, 'actions', ACTIONS);
  const failed = readings.find(({ failure }) => failure);
  if (failed) throw new Failure(`Cannot read the markup of ${failed.frame.url}. ${failed.failure}`);
  return mergeActions(readings.map(({ value }) => value ?? []));
}

/** The markup of a page's trusted frames, by frame id. */
export async function markupOf(target: Target): Promise<Map<string, MarkupReading>> {
  const readings = await readFrames(target, 'collect', MARKUP);
  return new Map(
    readings.map(({ frame, value, failure }) => [frame.id, { markup: value, failure }]),
  );
}

/** It has neither a value nor a failure if the frame has been removed. */
interface Reading<T> {
  frame: Frame;
  value?: T;
  failure?: string;
}

function readFrames<T>(
  target: Target,
  reader: 'actions' | 'collect',
  schema: v.GenericSchema<T>,
): Promise<Reading<T>[]> {
  const read = async (frame: Frame): Promise<Reading<T>> => {
    const handle = target.browserFrame!(frame);
    if (!handle) return { frame };
    try {
      const value = await withinReadLimit(handle.evaluate(`${script}.${reader}()`));
      return { frame, value: v.parse(schema, value) };
    } catch (error) {
      if (!frame.isTop && handle.isDetached()) return { frame };
      return { frame, failure: messageOf(error).replace('frame.evaluate: ', '').split('\n')[0] };
    }
  };
  const ready = target.host.frames().filter(({ status }) => status === 'ready');
  return Promise.all(ready.map(read));
}
