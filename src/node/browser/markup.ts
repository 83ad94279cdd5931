import type { Frame as BrowserFrame } from 'playwright-core';
import * as v from 'valibot';
import { messageOf } from '../../core/base/errors.ts';
import type { Markup } from '../../core/runs/lint/markup.ts';
import type { MarkupReader } from '../../core/runs/lint/read-markup.ts';
import type { Frame } from '../../core/tools/host.ts';
import script from '../../page/markup/index.ts?source';

// The script runs among the page's own, which may have replaced anything that it uses.
const ACTIONS = v.array(v.string());
const maybeText = v.nullable(v.string());
const SEEN = v.array(
  v.nullable(v.object({ count: v.number(), text: maybeText, attribute: maybeText })),
);
const MARKUP: v.GenericSchema<Markup> = v.object({
  actions: ACTIONS,
  leftOut: v.number(),
  trialTokens: v.array(v.string()),
  scriptOrigins: v.array(v.string()),
  offersSignIn: v.boolean(),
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

/** Reads the markup of a Playwright page's frames. */
export function markupReader(
  frameOf: (frameId: string) => BrowserFrame | undefined,
  limitMs?: number,
): MarkupReader {
  const reader =
    <T>(method: 'actions' | 'collect' | 'query', schema: v.GenericSchema<T>) =>
    async ({ id, isTop }: Frame, given?: unknown): Promise<T | undefined> => {
      const handle = frameOf(id);
      try {
        return (
          handle &&
          v.parse(
            schema,
            await handle.evaluate(`${script}.${method}(${JSON.stringify(given) ?? ''})`),
          )
        );
      } catch (error) {
        if (!isTop && handle?.isDetached()) return undefined;
        throw new Error(messageOf(error).replace('frame.evaluate: ', '').split('\n')[0]);
      }
    };
  return {
    limitMs,
    actions: reader('actions', ACTIONS),
    collect: reader('collect', MARKUP),
    query: reader('query', SEEN),
  };
}
