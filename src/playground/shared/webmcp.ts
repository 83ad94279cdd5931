/** What `document.modelContext.registerTool` takes. The browser does not validate the input. */
export interface WebMcpTool<Input> {
  name: string;
  title?: string;
  description: string;
  inputSchema?: object;
  annotations?: { readOnlyHint?: boolean; untrustedContentHint?: boolean };
  /** Not part of WebMCP. Toolscope reads it, to know which calls need a yes. */
  sideEffect?: 'read' | 'write' | 'irreversible';
  /** Older versions of Chrome give no `context`. */
  execute(input: Input, context?: { signal: AbortSignal }): unknown;
}

interface ModelContext {
  registerTool(tool: object, options: { signal?: AbortSignal }): Promise<void>;
}

/** Offers a tool until the signal aborts. Does nothing where WebMCP is off. */
export function registerTool<Input>(tool: WebMcpTool<Input>, signal?: AbortSignal): void {
  void (document as { modelContext?: ModelContext }).modelContext?.registerTool(tool, { signal });
}
