import { createContext, use, useEffect, useEffectEvent, useState } from 'react';

export const READ_ONLY = { readOnlyHint: true };
export const USERS_TEXT = { ...READ_ONLY, untrustedContentHint: true };
export const TICKET_ID = { type: 'integer', minimum: 1, description: "The ticket's number" };

/** False for the helpdesk as it was before it had tools. */
export const HasTools = createContext(true);

/** Registers a tool while it is mounted. Every field of `input` is required. */
export function Tool({ name, description, annotations, input = {}, execute }) {
  const hasTools = use(HasTools);
  const run = useEffectEvent(execute);
  const [descriptor] = useState({
    name,
    description,
    annotations,
    inputSchema: { type: 'object', properties: input, required: Object.keys(input) },
  });
  useEffect(() => {
    if (!hasTools) return;
    const controller = new AbortController();
    const tool = { ...descriptor, execute: (args) => run(args) };
    void document.modelContext?.registerTool(tool, { signal: controller.signal });
    return () => controller.abort();
  }, [descriptor, hasTools]);
  return null;
}
