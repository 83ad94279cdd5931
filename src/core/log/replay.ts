import { withPasswords, type Password } from '../secrets/arguments.ts';
import type { CallRequest } from '../calls/pipeline.ts';
import { schemaHash } from '../calls/schema-hash.ts';
import { listTools, type Frame } from '../tools/host.ts';
import type { Tool } from '../tools/tool.ts';
import type { LogEntry } from './entry.ts';

/** The tool that a logged call would go to now. It is never another origin's. */
export function replayTarget(frames: readonly Frame[], entry: LogEntry): Tool | undefined {
  const likeness = (tool: Tool): number =>
    2 * Number(tool.frameId === entry.frameId) + Number(tool.source === entry.source);
  return listTools(frames)
    .filter(({ origin, name }) => name === entry.tool && origin === entry.origin)
    .sort((one, other) => likeness(other) - likeness(one))[0];
}

/** An invalid call may be logged with a number rounded or a field missing: it must be edited first. */
export function canReplay({ outcome }: LogEntry): boolean {
  return outcome !== 'invalid';
}

/** The same call again, with the same idempotency key. */
export function replayRequest(entry: LogEntry, tool: Tool, passwords: Password[]): CallRequest {
  const wasSent = ['ok', 'error', 'threw', 'timeout'].includes(entry.outcome);
  return {
    tool,
    args: withPasswords(entry.args, passwords),
    caller: 'replay',
    // What was sent against this very schema, on purpose or by another agent, is sent again.
    skipValidation: wasSent && passwords.length === 0 && schemaHash(tool) === entry.schemaHash,
  };
}
