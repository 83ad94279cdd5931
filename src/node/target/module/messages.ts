import type { Json } from '../../../core/json/value.ts';
import type { Finding } from '../../../core/lint/rule.ts';
import type { Execution } from '../../../core/tools/host.ts';
import type { ToolDescriptor } from '../../../core/tools/tool.ts';

/** What the process that runs a module tells the CLI. */
export type FromModule =
  | { type: 'tools'; tools: (ToolDescriptor & { id: string })[] }
  | { type: 'unusable'; message: string; isSetUp: boolean; findings?: Finding[] }
  | { type: 'pong' }
  | { type: 'ended'; callId: number; execution: Execution };

export type ToModule =
  | { type: 'call'; callId: number; toolId: string; args: Json }
  | { type: 'abort'; callId: number }
  | { type: 'ping' };
