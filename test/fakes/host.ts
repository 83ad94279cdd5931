import { Pipeline } from '../../src/core/calls/pipeline.ts';
import { validate } from '../../src/core/tools/schema/validate.ts';
import type { Frame, PageHost } from '../../src/core/tools/host.ts';
import type { Tool } from '../../src/core/tools/tool.ts';

export const ORIGIN = 'https://shop.example';

let registrations = 0;

export function toolOf(descriptor): Tool {
  return {
    id: `tool-${++registrations}`,
    frameId: '0',
    origin: ORIGIN,
    source: 'imperative',
    description: `Does what ${descriptor.name} says`,
    ...descriptor,
  };
}

/**
 * A one-frame page in memory. Its tools are descriptors with an `execute`, which can call
 * `did(trace)` of its second argument to say what its trace shows.
 */
export function fakeHost(initial = []) {
  const listeners = new Set<() => void>();
  const handlers = new Map();
  const calls = [];
  const traces = new Map();
  let frames: Frame[] = [];

  function show(definitions, frame = {}) {
    handlers.clear();
    const tools = definitions.map(({ execute, ...descriptor }) => {
      const tool = toolOf(descriptor);
      handlers.set(tool.id, execute);
      return tool;
    });
    const page = { id: '0', documentId: 'd', isTop: true, url: `${ORIGIN}/`, origin: ORIGIN };
    frames = [{ ...page, status: 'ready', api: 'on', tools, refusals: [], notices: [], ...frame }];
    for (const listener of listeners) listener();
  }

  /** Changes the frame, and keeps its registrations. */
  function update(change) {
    frames = [{ ...frames[0], ...change }];
    for (const listener of listeners) listener();
  }

  const host: PageHost = {
    frames: () => frames,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    onObservedCall: () => () => {},
    settled: async () => true,
    watch: (id) => ({
      trace: () => traces.get(id) ?? {},
      ownWorkEnded: async () => {},
      close: () => traces.get(id) ?? {},
    }),
    async call(tool, args, options) {
      if (!handlers.has(tool.id)) return { kind: 'gone', unsent: true };
      calls.push({ tool: tool.name, args });
      try {
        const did = (trace) => traces.set(options.id, { ...traces.get(options.id), ...trace });
        const value = await handlers.get(tool.id)?.(args, { ...options, did });
        const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? 'undefined');
        return { kind: 'returned', text };
      } catch ({ name, message, stack }) {
        const agentError = 'UnknownError: the invocation failed';
        return { kind: 'threw', error: { name, message, stack }, agentError };
      }
    },
  };
  show(initial);
  return Object.assign(host, { show, update, calls });
}

export function pipelineOn(host, options = {}) {
  return new Pipeline({
    host,
    validate: async (schema, value) => validate(schema, value),
    ...options,
  });
}
