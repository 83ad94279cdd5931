import { hasDryRun } from '../conventions.ts';
import type { OwnCall } from '../pipeline.ts';
import { mayHaveActed } from '../record.ts';
import { schemaHash } from '../schema-hash.ts';
import type { Json } from '../../base/json/value.ts';
import { withPasswords, type Password } from '../../secrets/arguments.ts';
import type { EffectLabel } from '../../tools/effect.ts';
import type { Frame } from '../../tools/host.ts';
import { findSameTool, type ToolMatch } from '../../tools/same-tool.ts';
import type { Tool } from '../../tools/tool.ts';
import type { LogEntry } from './entry.ts';

/** What the user should know before a replay. `real`: the call was a dry run, and the tool no longer has one. */
export type ReplayRisk = 'irreversible' | 'unknown' | 'repeat' | 'real';

/** The tool that a logged call would go to now, or the frames to choose from. Never another origin's. */
export function replayTarget(frames: readonly Frame[], entry: LogEntry): ToolMatch {
  const { origin, tool: name, frame, frameId, source } = entry;
  return findSameTool(frames, { origin, name, frame, frameId, source });
}

/** An invalid call may be logged with a number rounded or a field missing: it must be edited first. */
export function canReplay({ outcome }: LogEntry): boolean {
  return outcome !== 'invalid';
}

/** `effect` is the tool's effect now. The one in the log counts too. */
export function replayRisks(entry: LogEntry, tool: Tool, effect: EffectLabel): ReplayRisk[] {
  const isPreview = entry.dryRun && hasDryRun(tool);
  const isIrreversible = entry.effect === 'irreversible' || effect === 'irreversible';
  const risks: (ReplayRisk | false | undefined)[] = [
    entry.dryRun && !isPreview && 'real',
    isIrreversible ? 'irreversible' : effect === 'unknown' && 'unknown',
    effect !== 'read' && !entry.dryRun && mayHaveActed(entry) && 'repeat',
  ];
  return risks.filter((risk) => typeof risk === 'string');
}

/** The same call again, with the same idempotency key. */
export function replayRequest(entry: LogEntry, tool: Tool, passwords: Password[]): OwnCall {
  const isSame = !entry.passwords && schemaHash(tool) === entry.schemaHash;
  return {
    tool,
    args: withPasswords(withoutMasks(entry), passwords),
    caller: 'replay',
    // What was sent against this very schema, on purpose or by another agent, is sent again.
    skipValidation: entry.sent && isSame,
  };
}

/** An argument that is stored with a mask inside must not be sent that way. */
function withoutMasks({ args, passwords = [] }: LogEntry): Json {
  if (passwords.length === 0) return args;
  const marker = crypto.randomUUID();
  const marked = withPasswords(
    args,
    passwords.map(({ pointer }) => ({ pointer, value: marker })),
  );
  const json = JSON.stringify(marked, (_, value: Json) => (value === marker ? undefined : value));
  return JSON.parse(json) as Json;
}
