import type { Model, ModelReply, ModelRequest } from '../core/agent/model.ts';
import { shortHash } from '../core/calls/schema-hash.ts';
import { ContextWatch } from './context-watch.ts';
import { blameTool, Refusal } from './failure.ts';
import { imagesIn, sendable } from './history.ts';
import type { Prompt, Protocol } from './protocol.ts';
import type { Connection } from './provider.ts';
import { findRefusedTool } from './refused-tool.ts';
import { Transport } from './transport.ts';

interface ModelSpec {
  connection: Connection;
  name: string;
  maxTools: number;
  load: (baseUrl: string) => Promise<Protocol>;
}

/** What is the same for every protocol: fallbacks, images, and finding out what a server refused. */
export function createModel({ connection, name, maxTools, load }: ModelSpec): Model {
  const author = shortHash(`${connection.baseUrl} ${name}`);
  const fallbacks = new Set<string>();
  const refusedImages = new WeakSet<object>();
  const context = new ContextWatch();

  async function generate(request: ModelRequest): Promise<ModelReply> {
    const protocol = await load(connection.baseUrl);
    const prompt = { ...request, history: sendable(request.history, author, refusedImages) };
    const reply = await sendAdapting(protocol, prompt).catch((error: unknown) =>
      recover(protocol, prompt, error),
    );
    const { message, usage, warnings = [] } = reply;
    if (message.native) message.native.author = author;
    const cut = context.check(prompt, message, usage);
    return cut ? { ...reply, warnings: [...warnings, cut] } : reply;
  }

  function send(protocol: Protocol, request: ModelRequest, onAccepted?: () => void) {
    const { tools, onText } = request;
    const transport = new Transport(connection, { model: name, tools }, onAccepted);
    const body = protocol.requestBody(name, request, fallbacks);
    return transport.run(request, () =>
      protocol.send(transport, body, { model: name, tools, onText }),
    );
  }

  /** Sends a refused request again for as long as the refusal names a fallback that changes it. */
  async function sendAdapting(protocol: Protocol, request: ModelRequest): Promise<ModelReply> {
    const used = new Set(fallbacks);
    try {
      return await send(protocol, request);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const fallback = fallbackFor(protocol, request, used, error);
      if (!fallback) throw error;
      fallbacks.add(fallback);
      return sendAdapting(protocol, request);
    }
  }

  function fallbackFor(protocol: Protocol, prompt: Prompt, used: Set<string>, { said }: Refusal) {
    const written = (...more: string[]): string =>
      JSON.stringify(protocol.requestBody(name, prompt, new Set([...used, ...more])));
    return Object.entries(protocol.fallbacks ?? {}).find(
      ([fallback, pattern]) => pattern.test(said) && written(fallback) !== written(),
    )?.[0];
  }

  async function recover(protocol: Protocol, request: ModelRequest, error: unknown) {
    if (!(error instanceof Refusal) || error.subject === 'tool') throw error;
    if (error.subject === 'schema') {
      const tool = await findRefusedTool(request, (probe, onAccepted) =>
        send(protocol, probe, onAccepted),
      );
      if (tool) throw blameTool(error, tool);
    }
    // Few servers say beforehand whether a model takes images, and their refusals vary.
    const images = imagesIn(request.history);
    if (images.length === 0) throw error;
    const history = sendable(request.history, author, new WeakSet(images));
    const reply = await sendAdapting(protocol, { ...request, history });
    for (const image of images) refusedImages.add(image);
    const warning = `The model got the results without their images. ${error.quote}`;
    return { ...reply, warnings: [warning] };
  }

  return { name, maxTools, generate };
}
