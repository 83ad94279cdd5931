import type { Orders } from '../../../core/calls/guard/outgoing.ts';
import type { Json } from '../../../core/base/json/value.ts';
import type { Finding } from '../../../core/runs/report/finding.ts';
import type { Execution } from '../../../core/tools/host.ts';
import type { ToolDescriptor } from '../../../core/tools/tool.ts';
import type { TracedRequest } from '../../../core/tools/trace.ts';

/** A tool that the kit refused, and the line of the module that defined it. */
export interface KitRefusal {
  findings: Finding[];
  place?: string;
}

/** The argument that makes a module go on loading past the tools that the kit refuses. */
export const PAST_REFUSALS = '--past-refusals';

/** What the process that runs a module tells the CLI. */
export type FromModule =
  | { type: 'tools'; tools: (ToolDescriptor & { id: string })[] }
  | { type: 'unusable'; message: string; isSetUp: boolean; findings?: Finding[] }
  | { type: 'pong' }
  | { type: 'held'; callId: number; request: TracedRequest }
  | { type: 'refused'; refusal: KitRefusal }
  | { type: 'ended'; callId: number; execution: Execution };

export type ToModule =
  | { type: 'call'; callId: number; toolId: string; args: Json; orders?: Orders }
  | { type: 'abort'; callId: number }
  | { type: 'ping' };
