import { useState } from 'react';
import type { Frame } from '../../../core/tools/host.ts';
import { toolKey, type Tool } from '../../../core/tools/tool.ts';
import type { ToolChoice } from '../../panel.ts';

export interface SelectedTool {
  /** The same for as long as the user would call it the same tool. */
  key: string;
  tool: Tool;
  /** False once it has left the page. It stays in view, with its draft and its last result. */
  present: boolean;
}

function find(frames: readonly Frame[], choice: ToolChoice): Tool | undefined {
  // While the chosen frame is there, a namesake in another is not what the user picked.
  const chosenFrame = frames.filter(({ id }) => id === choice.frameId);
  const namesakes = (chosenFrame.length > 0 ? chosenFrame : frames)
    .filter(({ origin }) => origin === choice.origin)
    .flatMap(({ tools }) => tools.filter(({ name }) => name === choice.name));
  return namesakes.find(({ source }) => source === choice.source) ?? namesakes[0];
}

/** What the user's choice means in one tab's frames. */
export function useSelectedTool(
  frames: readonly Frame[],
  choice: ToolChoice | undefined,
): SelectedTool | undefined {
  const [last, setLast] = useState<Tool>();
  const found = choice && find(frames, choice);
  if (found && found !== last) setLast(found);

  const tool = found ?? (choice && last && toolKey(last) === toolKey(choice) ? last : undefined);
  const revoked = frames.some(
    (frame) => frame.status === 'untrusted' && frame.origin === tool?.origin,
  );
  if (!tool || revoked) return undefined;
  return { key: `${tool.frameId} ${toolKey(tool)}`, tool, present: found !== undefined };
}
