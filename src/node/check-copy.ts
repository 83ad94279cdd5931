import type { Pipeline } from '../core/calls/pipeline.ts';
import type { PageCopy, PageToCheck } from '../core/runs/check/checked-page.ts';
import type { ToolHost } from '../core/tools/host.ts';
import type { SessionPipelineOptions } from './pipeline.ts';
import type { ForkOptions, TargetKind } from './target/target.ts';
import type { GotoOptions } from './types.ts';

/** What the copy of a page needs of a `Session`. */
export interface Copyable<Self> {
  kind: TargetKind;
  host: ToolHost;
  pipeline(options: Partial<SessionPipelineOptions>): Promise<Pipeline>;
  goto(
    url: string,
    options: GotoOptions & { newDocument: boolean; expectsTools: boolean },
  ): Promise<void>;
  fork(options: ForkOptions): Promise<Self>;
  close(): Promise<void>;
}

interface CopyOptions<S> extends GotoOptions, Pick<PageToCheck, 'reachedBy'> {
  address: string;
  enter?: (copy: S) => Promise<unknown>;
  calls: Partial<SessionPipelineOptions>;
}

/** Opens the page in which a check rehearses: one with a copy of the session's storage. */
export async function copyForCheck<S extends Copyable<S>>(
  session: S,
  { address, enter, reachedBy, calls, ...load }: CopyOptions<S>,
): Promise<PageCopy> {
  if (session.kind !== 'page')
    throw new Error('a module runs in Node, where its writes cannot be held');
  let copy: S | undefined;
  const entered = async (): Promise<Pipeline> => {
    await enter?.(copy!);
    return copy!.pipeline(calls);
  };
  // Closing a copy hands a renewed login back, so each new one is made from the original.
  const open = async (): Promise<Pipeline> => {
    await copy?.close();
    copy = await session.fork({ ...load, url: address, isolated: 'copy', submit: true });
    const obstacle = await copy.host.guard?.whyNoRehearsal();
    if (obstacle) throw new Error(obstacle);
    return entered();
  };
  const restore = async (): Promise<void> => void (page.pipeline = await open());
  const page: PageCopy = {
    pipeline: await open().catch(async (error: unknown) => {
      await copy?.close();
      throw error;
    }),
    reachedBy,
    submitsForms: true,
    restore,
    replace: restore,
    async reload() {
      await copy!.goto(address, { ...load, newDocument: true, expectsTools: true });
      page.pipeline = await entered();
    },
    close: () => copy!.close(),
  };
  return page;
}
