import { apply, parse } from '../builtins.ts';
import type { Catalog, Entry, PageCall, ToolSourceReader } from '../catalog.ts';
import { snapshotOf } from '../descriptor.ts';
import { isObject } from '../intercept.ts';
import { errorLine } from '../outcomes.ts';
import type { ToolFields } from './context-api.ts';
import { callDirectly, endWith, type Handler } from './handler.ts';

interface Offer {
  fields: ToolFields;
  /** An equal descriptor with another handler is another tool. */
  handler: unknown;
  call: (call: PageCall) => Promise<unknown>;
}

const SHAPES =
  'window.__agentTools must be {describeTools(), callTool(name, input)}, or an array, a Map or a ' +
  'plain object of {name, description, inputSchema, handler | execute}.';

/** The `agent-tools` source. It has no events, so it is only ever looked at. */
export function agentToolsSource(catalog: Catalog): ToolSourceReader {
  let known = new Map<string, { entry: Entry; descriptor: string; handler: unknown }>();

  const show = (offers: Offer[]): void => {
    const current: typeof known = new Map();
    for (const { fields, handler, call } of offers) {
      const name = fields.name as string;
      if (current.has(name)) continue;
      const snapshot = snapshotOf(fields);
      const earlier = known.get(name);
      if (earlier?.descriptor === snapshot.descriptor && earlier.handler === handler) {
        current.set(name, earlier);
        continue;
      }
      const entry: Entry = {
        name,
        describe: () => ({ ...snapshot, source: 'agent-tools' }),
        run: (pageCall) => endWith(pageCall, call(pageCall)),
      };
      current.set(name, { entry, descriptor: snapshot.descriptor, handler });
      catalog.add(entry);
    }
    for (const [name, held] of known) if (current.get(name) !== held) catalog.remove(held.entry);
    known = current;
  };

  return {
    async look() {
      try {
        const candidates = await candidatesOf((window as { __agentTools?: unknown }).__agentTools);
        const offers = candidates.filter((offer) => offer !== undefined);
        show(offers);
        const skipped = candidates.length - offers.length;
        const notice = `${SHAPES} What has another shape was left out.`;
        catalog.setNotice('agent-tools', skipped > 0 ? notice : undefined);
      } catch (error) {
        show([]);
        catalog.setNotice('agent-tools', `Reading window.__agentTools failed. ${errorLine(error)}`);
      }
    },
  };
}

/** `undefined` stands for something of another shape. */
async function candidatesOf(registry: unknown): Promise<(Offer | undefined)[]> {
  if (registry == null) return [];
  if (!isObject(registry)) return [undefined];
  const { describeTools, callTool } = registry;
  if (typeof describeTools !== 'function' || typeof callTool !== 'function') {
    if (Array.isArray(registry)) return registry.map((tool) => offerOf(undefined, tool));
    const pairs = registry instanceof Map ? [...registry] : Object.entries(registry);
    const opaque = pairs.length === 0 && ![Map, Object].includes(registry.constructor as never);
    return opaque ? [undefined] : pairs.map(([key, tool]) => offerOf(key, tool));
  }
  const manifest: unknown = await apply(describeTools, registry, []);
  const tools = isObject(manifest) && !Array.isArray(manifest) ? manifest.tools : manifest;
  if (!Array.isArray(tools)) return [undefined];
  return tools.map((fields: unknown) => {
    if (!isObject(fields) || typeof fields.name !== 'string') return undefined;
    const call = async ({ args, signal, during }: PageCall): Promise<unknown> =>
      during(() => apply(callTool, registry, [fields.name, parse(args), { signal }]));
    return { fields, handler: callTool, call };
  });
}

function offerOf(key: unknown, tool: unknown): Offer | undefined {
  if (!isObject(tool)) return undefined;
  const handler = tool.handler ?? tool.execute;
  const name = tool.name ?? key;
  if (typeof handler !== 'function' || typeof name !== 'string') return undefined;
  const fields = Object.create(tool, { name: { value: name } }) as ToolFields;
  return { fields, handler, call: (call) => callDirectly(handler as Handler, tool, call) };
}
