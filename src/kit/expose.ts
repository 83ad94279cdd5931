import type { ExposeOptions, Registry, ToolDescription } from './types.ts';

export type Watcher = (tool: ToolDescription, removed: AbortSignal) => void;

interface Browser {
  document?: {
    modelContext?: {
      registerTool(tool: object, options: { signal: AbortSignal; exposedTo?: string[] }): unknown;
    };
  };
  __agentTools?: unknown;
}

const browser = globalThis as Browser;

/** `watch` reports each tool of the registry, now and later, until it is told to stop. */
export function expose(
  { describeTools, callTool }: Registry,
  watch: (watcher: Watcher) => () => void,
  { agentTools = false, exposedTo }: ExposeOptions = {},
): () => void {
  const published = { describeTools, callTool };
  if (agentTools) {
    if (browser.__agentTools !== undefined) {
      throw new Error('window.__agentTools is already in use. Remove what is there first.');
    }
    browser.__agentTools = published;
  }

  const exposure = new AbortController();
  const unwatch = watch((tool, removed) => {
    void register({ exposedTo, ...tool }, callTool, AbortSignal.any([removed, exposure.signal]));
  });

  return () => {
    unwatch();
    exposure.abort();
    if (browser.__agentTools === published) delete browser.__agentTools;
  };
}

/** Offers one tool through WebMCP, where there is any, until the signal aborts. */
export async function register(
  { exposedTo, ...tool }: ToolDescription,
  callTool: Registry['callTool'],
  signal: AbortSignal,
): Promise<void> {
  const execute = (input: unknown, context?: { signal?: AbortSignal }): unknown =>
    callTool(tool.name, input, { signal: context?.signal });
  try {
    await browser.document?.modelContext?.registerTool(
      { ...tool, execute },
      { signal, ...(exposedTo && { exposedTo }) },
    );
  } catch (error) {
    if (!signal.aborted) console.error(`The browser refused the tool "${tool.name}".`, error);
  }
}
