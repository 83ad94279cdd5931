import { withoutQuery } from '../base/sites.ts';
import { listTools, type Frame } from './host.ts';
import type { FramePlace, Tool } from './tool.ts';

const TOP_FRAME = '0';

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
  const inPlace = frame ? candidates.filter((tool) => isSamePlace(tool.frame, frame)) : candidates;
  const byId = inPlace.filter((tool) => tool.frameId === frameId);
  if (byId.length > 0 || frameId === TOP_FRAME) return byId;
  // Frames in a shadow root share a position, and older records have no place at all.
  return new Set(inPlace.map((tool) => tool.frameId)).size === 1 ? inPlace : [];
}

function isSamePlace(one: FramePlace | undefined, other: FramePlace): boolean {
  return one?.position === other.position && withoutQuery(one.url) === withoutQuery(other.url);
}

/** "frame 2, https://example.com/widget" */
export function describeFrame({ position, url }: FramePlace): string {
  return `frame ${position}, ${withoutQuery(url)}`;
}
