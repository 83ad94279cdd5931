// The entry of the process that runs a user's module. The module's URL is its first argument.
import { CaughtErrors } from '../../../core/calls/error-behind-failure.ts';
import { withinResultLimit } from '../../../core/calls/returned-failure.ts';
import { describeThrown } from '../../../core/calls/thrown.ts';
import type { Execution } from '../../../core/tools/host.ts';
import { ON_REFUSAL, type RefusalListener } from '../../../kit/refusals.ts';
import { exportedRegistries, type ExportedRegistry } from './exported-registries.ts';
import { guardFetch, type GuardedWork } from './guard-fetch.ts';
import { loadFailure, placeIn } from './load-failure.ts';
import { PAST_REFUSALS, type FromModule, type ToModule } from './messages.ts';

const running = new Map<number, AbortController>();
const guarded = guardFetch();
const caught = new CaughtErrors();
let listed = new Map<string, { registry: ExportedRegistry; name: string }>();

function send(message: FromModule): void {
  process.send!(message);
}

async function load(url: string): Promise<void> {
  const standIns = new Set<object>();
  const onRefusal: RefusalListener = ({ findings, stack }, standIn) => {
    standIns.add(standIn);
    send({ type: 'refused', refusal: { findings, place: placeIn(stack) } });
  };
  if (process.argv[3] === PAST_REFUSALS) Reflect.set(globalThis, ON_REFUSAL, onRefusal);

  const exports = (await import(/* @vite-ignore */ url)) as object;
  const registries = exportedRegistries(exports, standIns);
  if (registries.length + standIns.size === 0) {
    const message =
      'It exports no kit tools. Export a registry, tools from defineTool, or an array of them.';
    return send({ type: 'unusable', message, isSetUp: true });
  }
  let soon: NodeJS.Immediate | undefined;
  for (const registry of registries) {
    registry.subscribe?.(() => {
      clearImmediate(soon);
      soon = setImmediate(list, registries);
    });
  }
  list(registries);
}

function list(registries: ExportedRegistry[]): void {
  listed = new Map();
  const tools = registries.flatMap((registry, index) =>
    registry.describeTools().map((description) => {
      // A call that was approved must not reach a successor with another contract.
      const id = [index, description.name, description.sideEffect, description.version].join(' ');
      listed.set(id, { registry, name: description.name });
      return { ...description, id };
    }),
  );
  send({ type: 'tools', tools } as FromModule);
}

async function execute(toolId: string, args: unknown, signal: AbortSignal): Promise<Execution> {
  const tool = listed.get(toolId);
  if (!tool)
    return { kind: 'gone', unsent: true, note: 'The tool was removed, and was not called.' };
  try {
    const text = JSON.stringify(await tool.registry.callTool(tool.name, args, { signal })) as
      string | undefined;
    return text === undefined ? { kind: 'returned' } : withinResultLimit(text);
  } catch (error) {
    return { kind: 'threw', error: describeThrown(error) };
  }
}

process.on('message', async (message: ToModule) => {
  if (message.type === 'ping') return send({ type: 'pong' });
  const { callId } = message;
  if (message.type === 'abort') return running.get(callId)?.abort();
  const controller = new AbortController();
  running.set(callId, controller);
  const withCaught = caught.watch();
  const { toolId, args, orders } = message;
  const onHeld: GuardedWork['onHeld'] = (request) => send({ type: 'held', callId, request });
  const ended = guarded.run(orders && { orders, onHeld }, execute, toolId, args, controller.signal);
  const execution = withCaught(await ended)!;
  running.delete(callId);
  // Tools that the call defined or removed are reported first.
  setImmediate(send, { type: 'ended', callId, execution });
});
process.on('disconnect', () => process.exit());

load(process.argv[2]!).catch((error: unknown) => send(loadFailure(error)));
