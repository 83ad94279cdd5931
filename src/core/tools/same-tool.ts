import { listTools, type Frame } from './host.ts';
import type { FramePlace, Tool } from './tool.ts';

/** Names a tool across reloads. */
export type ToolChoice = Pick<Tool, 'origin' | 'name'> &
  Partial<Pick<Tool, 'frameId' | 'frame' | 'source'>>;

export interface ToolMatch {
  /** The same tool in the same frame, if that is certain. */
  tool?: Tool;
  /** Every tool of that origin and name. Without `tool`, only the user can choose among them. */
  candidates: Tool[];
}

/** Finds a tool again after its page or frame has reloaded. It never guesses between frames. */
export function findSameTool(frames: readonly Frame[], choice: ToolChoice): ToolMatch {
  const candidates = listTools(frames).filter(
    ({ origin, name }) => name === choice.name && origin === choice.origin,
  );
  const inFrame = inSameFrame(candidates, choice);
  return { tool: inFrame.find(({ source }) => source === choice.source) ?? inFrame[0], candidates };
}

function inSameFrame(candidates: Tool[], { frameId, frame }: ToolChoice): Tool[] {
  if (frame) return candidates.filter((tool) => isSamePlace(tool.frame, frame));
  const byId = candidates.filter((tool) => tool.frameId === frameId);
  if (byId.length > 0 || frameId === '0') return byId;
  // Records from before frames had a place name only an id, which a reload changes.
  return new Set(candidates.map((tool) => tool.frameId)).size === 1 ? candidates : [];
}

function isSamePlace(one: FramePlace | undefined, other: FramePlace): boolean {
  const page = ({ url }: FramePlace): string => url.replace(/[?#].*/s, '');
  return one?.position === other.position && page(one) === page(other);
}

/** "frame 2, https://example.com/widget" */
export function describeFrame({ position, url }: FramePlace): string {
  return `frame ${position}, ${url}`;
}
