import { stringify } from 'safe-stable-stringify';
import type { ToolDescriptor } from '../tools/tool.ts';

/** A short FNV-1a fingerprint that tells versions of a schema apart. Key order does not count. */
export function schemaHash({ inputSchema }: ToolDescriptor): string {
  const text = stringify(inputSchema ?? {});
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}
