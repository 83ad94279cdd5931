import { describeThrown } from '../core/calls/thrown.ts';
import { LIMITS } from '../core/base/limits.ts';
import type { WireTool } from '../core/calls/protocol/messages.ts';
import { DESCRIPTOR_KEYS } from '../core/tools/tool.ts';
import { clip } from '../core/base/text.ts';
import { stringify } from './builtins.ts';

export type Snapshot = Pick<WireTool, 'descriptor' | 'problem'>;

/** A tool's descriptor as it is now, since the page may change the object later. */
export function snapshotOf(tool: Record<string, unknown>, exposedTo?: unknown): Snapshot {
  const fields: Record<string, unknown> = {};
  for (const key of DESCRIPTOR_KEYS) fields[key] = tool[key];
  fields.name = String(tool.name);
  fields.exposedTo = exposedTo instanceof Set ? [...exposedTo] : exposedTo;
  try {
    const descriptor = stringify(fields);
    if (descriptor.length <= LIMITS.descriptorSize) return { descriptor };
  } catch {
    // Found again below, where the part that fails can be named.
  }
  return salvage(fields);
}

/** Keeps the parts that can be kept, and names the rest. */
function salvage(fields: Record<string, unknown>): Snapshot {
  const kept: Record<string, unknown> = { name: clip(fields.name as string, 1000) };
  const problems: string[] = [];
  // Small parts first: a tool must not lose its effect to its schema.
  const order = [
    'sideEffect',
    'annotations',
    'exposedTo',
    'scope',
    'title',
    'description',
    'inputSchema',
  ];
  for (const key of [...order, 'outputSchema']) {
    try {
      if (stringify({ ...kept, [key]: fields[key] }).length <= LIMITS.descriptorSize) {
        kept[key] = fields[key];
      } else problems.push(`Its ${key} is past the descriptor limit of 1 MB, and was left out.`);
    } catch (error) {
      const [reason] = describeThrown(error).message.split('\n');
      problems.push(`Its ${key} cannot be written as JSON (${reason}), and was left out.`);
    }
  }
  return { descriptor: stringify(kept), problem: clip(problems.join(' ')) || undefined };
}
