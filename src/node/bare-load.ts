import type { BareLoad } from '../core/runs/lint/page.ts';
import type { Grading } from '../core/runs/lint/rule.ts';
import { CLIENTS } from '../core/tools/clients/profiles.ts';
import type { ToolHost } from '../core/tools/host.ts';
import { abortAfter, until } from '../core/tools/until.ts';
import type { ForkOptions, TargetKind } from './target/target.ts';

interface Loadable {
  kind: TargetKind;
  host: ToolHost;
  fork(options: ForkOptions): Promise<{ host: ToolHost; close(): Promise<void> }>;
}

/** A tool that the first load had gets this long to come in the second. */
const PATIENCE_MS = 3000;

/** Loads a copy of a page as a client would that has only `registerTool`, if the grading names one. */
export async function bareLoadOf(
  session: Loadable,
  { clients = [] }: Grading,
): Promise<BareLoad | undefined> {
  const [top] = session.host.frames();
  const expected = top?.tools.filter(({ source }) => source !== 'declarative') ?? [];
  const isWanted = CLIENTS.some(
    ({ id, limits }) => clients.includes(id) && limits.onlyRegisterTool,
  );
  if (session.kind !== 'page' || !isWanted || expected.length === 0) return undefined;
  const copy = await session.fork({
    url: top!.url,
    isolated: 'copy',
    initScript: leaveOnlyRegisterTool,
  });
  const names = (): string[] =>
    copy.host
      .frames()[0]
      ?.tools.flatMap(({ name, isPolyfillOnly }) => (isPolyfillOnly ? [] : name)) ?? [];
  try {
    await until(
      copy.host,
      () => expected.every(({ name }) => names().includes(name)),
      abortAfter(PATIENCE_MS),
    );
    return { tools: names(), errors: copy.host.frames()[0]?.errors ?? [] };
  } finally {
    await copy.close();
  }
}

/** Runs in the page. */
function leaveOnlyRegisterTool(): void {
  const real = Reflect.get(document, 'modelContext') as
    { registerTool(...args: unknown[]): unknown } | undefined;
  if (!real) return;
  const value = Object.freeze({ registerTool: (...args: unknown[]) => real.registerTool(...args) });
  Object.defineProperty(document, 'modelContext', { value, configurable: true });
}
