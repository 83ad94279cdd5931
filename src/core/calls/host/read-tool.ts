import { tryParseJson } from '../../base/json/try-parse.ts';
import { isJsonObject, nestsDeeperThan, type Json } from '../../base/json/value.ts';
import { LIMITS } from '../../base/limits.ts';
import type { WireTool } from '../protocol/messages.ts';
import type { Tool } from '../../tools/tool.ts';

/** What the host, not the page, says about a tool. */
export type ToolPlace = Pick<Tool, 'id' | 'frameId' | 'frame' | 'origin'>;

const asText = (value: Json | undefined): string | undefined =>
  value === undefined || typeof value === 'string' ? value : JSON.stringify(value);

/** A part that cannot be read is left out and named in `problem`; the tool stays listed. */
export function readTool(wire: WireTool, place: ToolPlace): Tool | undefined {
  const fields = tryParseJson(wire.descriptor);
  if (!isJsonObject(fields) || typeof fields.name !== 'string') return undefined;
  let { problem } = wire;

  const part = (key: string, value = fields[key]): Json | undefined => {
    if (value === undefined || value === null) return undefined;
    if (!nestsDeeperThan(value, LIMITS.descriptorDepth)) return value;
    problem = `Its ${key} is nested past the limit of ${LIMITS.descriptorDepth} levels, and was left out.`;
    return undefined;
  };
  const schema = (key: string): Json | undefined => {
    const value = fields[key];
    if (typeof value !== 'string') return part(key);
    // Older browsers and polyfills give a schema as JSON text.
    const parsed = value === '' ? null : tryParseJson(value);
    if (parsed === undefined) problem = `Its ${key} is text that is not JSON, and was left out.`;
    return part(key, parsed ?? null);
  };

  const [annotations, exposedTo] = [part('annotations'), part('exposedTo')];
  return {
    id: place.id,
    frameId: place.frameId,
    frame: place.frame,
    origin: place.origin,
    name: fields.name,
    title: asText(part('title')) || undefined,
    description: asText(part('description')) ?? '',
    inputSchema: schema('inputSchema'),
    outputSchema: schema('outputSchema'),
    annotations: isJsonObject(annotations) ? annotations : undefined,
    sideEffect: asText(part('sideEffect')),
    scope: asText(part('scope')),
    exposedTo:
      Array.isArray(exposedTo) && exposedTo.length > 0
        ? exposedTo.map((each) => asText(each)!)
        : undefined,
    source: wire.source,
    partial: wire.partial,
    isPolyfillOnly: wire.isPolyfillOnly,
    otherFields: wire.otherFields,
    registeredAt: wire.registeredAt,
    registeredBy: wire.registeredBy,
    form: wire.form,
    problem,
  };
}
