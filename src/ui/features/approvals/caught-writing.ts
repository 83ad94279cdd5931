import type { CallRecord } from '../../../core/calls/record.ts';
import type { Effect } from '../../../core/tools/effect.ts';
import { toolKey, type Tool } from '../../../core/tools/tool.ts';
import { perPanel, type Panel } from '../../panel.ts';
import type { StoredFormat } from '../../stored.ts';

export const CAUGHT_WRITING: StoredFormat<{ tools: string[] }> = {
  key: 'caught-writing',
  version: 1,
  initial: { tools: [] },
};

/** The reads that a trace has shown to write, by `toolKey`. */
export const caughtWriting = perPanel((panel) => panel.stored(CAUGHT_WRITING));

export async function noteIfWrote(panel: Panel, record: CallRecord, tool: Tool): Promise<void> {
  const wrote = record.findings?.some(({ rule }) => rule !== 'output-mismatch');
  if (wrote && record.effect === 'read') await noteCaught(panel, tool);
}

export async function noteCaught(panel: Panel, tool: Tool): Promise<void> {
  const caught = caughtWriting(panel);
  await caught.loaded;
  const { tools } = caught.getState();
  if (!tools.includes(toolKey(tool))) caught.setState({ tools: [...tools, toolKey(tool)] });
}

/** A tool's effect when a model calls it. A read that was caught writing needs approval as a write. */
export function effectForModel(panel: Panel, tool: Tool): Effect {
  const effect = panel.effectOf(tool);
  const wasCaught = caughtWriting(panel).getState().tools.includes(toolKey(tool));
  return effect === 'read' && wasCaught ? 'write' : effect;
}
