import { useEffect, useLayoutEffect, useMemo } from 'react';
import { createSlot } from './index.ts';
import type { AnyData, NoSchema, Registry, ViewTool } from './types.ts';

export interface UseToolOptions {
  /** While this is false, the tool is not offered. */
  enabled?: boolean;
  /** By default, that of the top-level functions of `toolscope/kit`. */
  registry?: Pick<Registry, 'createSlot'>;
}

// A layout effect runs with the commit, so no call can reach the handler of an earlier render.
// React 18 warns of one on a server, where neither kind runs.
const useCommit = 'document' in globalThis ? useLayoutEffect : useEffect;

/**
 * Offers a tool through WebMCP while the component is mounted. A call runs the handler of the
 * latest render. The tool is registered again only when its contract changes.
 */
export function useTool<const Schema extends object = NoSchema, Given extends AnyData = AnyData>(
  definition: ViewTool<Schema, Given>,
  { enabled = true, registry }: UseToolOptions = {},
): void {
  const create = registry?.createSlot ?? createSlot;
  const slot = useMemo(() => create(), [create]);
  useCommit(() => slot.clear, [slot]);
  useCommit(() => {
    if (enabled) slot.set(definition);
    else slot.clear();
  });
}
