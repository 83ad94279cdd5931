import { stringify } from 'safe-stable-stringify';
import type { ToolDescriptor } from '../tools/tool.ts';

/** Tells versions of a schema apart. Key order does not count. */
export function schemaHash({ inputSchema }: ToolDescriptor): string {
  return shortHash(stringify(inputSchema ?? {}));
}

/** FNV-1a, as eight hexadecimal digits. */
export function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}
