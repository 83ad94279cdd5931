import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';

/** One request of a client, and the ways back to that client. */
export interface Exchange {
  context: ServerContext;
  signal: AbortSignal;
  /** The client can put a question to its user. */
  mayAsk: boolean;
  /** Tells the client what is going on, if it asked to be told. */
  progress(message: string): void;
}

export function exchangeOf(server: Server, context: ServerContext): Exchange {
  const { mcpReq } = context;
  const envelope: Record<string, ClientCapabilities | undefined> = mcpReq.envelope ?? {};
  const capabilities = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
  const declared = capabilities?.elicitation;
  return {
    context,
    signal: mcpReq.signal,
    // An empty capability means forms, from before there were other modes.
    mayAsk: declared !== undefined && (declared.form !== undefined || declared.url === undefined),
    progress(message) {
      const progressToken = mcpReq._meta?.progressToken;
      if (progressToken === undefined) return;
      const params = { progressToken, progress: performance.now(), message };
      mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
    },
  };
}
