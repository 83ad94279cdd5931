import type { Gap } from './gaps.ts';
import type { Tool, ToolDescriptor } from './tool.ts';

/** A tool in the public JSON of `toolscope tools --json`, and of a contract saved from the panel. */
export type ManifestTool = ToolDescriptor & Pick<Tool, 'source' | 'origin' | 'problem'>;

export interface Manifest {
  version: 1;
  tools: ManifestTool[];
  /** The page's `data-agent-action` values. */
  actions: string[];
  /** Present when the list may be incomplete. */
  gaps?: Gap[];
}

export function toManifestTool(tool: ManifestTool): ManifestTool {
  return {
    name: tool.name,
    title: tool.title,
    description: tool.description,
    inputSchema: tool.inputSchema ?? {},
    outputSchema: tool.outputSchema,
    annotations: tool.annotations,
    source: tool.source,
    origin: tool.origin,
    sideEffect: tool.sideEffect,
    scope: tool.scope,
    exposedTo: tool.exposedTo,
    problem: tool.problem,
  };
}

export function toManifest(tools: readonly Tool[], actions: string[], gaps: Gap[] = []): Manifest {
  const manifest: Manifest = { version: 1, tools: tools.map(toManifestTool), actions };
  return gaps.length > 0 ? { ...manifest, gaps } : manifest;
}
