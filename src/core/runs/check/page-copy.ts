import type { CallingPipeline } from '../../calls/pipeline.ts';
import type { ToolHost } from '../../tools/host.ts';
import type { PageCopy } from './checked-page.ts';

/** How one kind of host makes the copies of a page. */
interface Copying<Copy> {
  make: () => Promise<Copy>;
  /** Takes a copy that has loaded the rest of the way, and gives the way to call its tools. */
  enter: (copy: Copy) => Promise<CallingPipeline>;
  /** Loads a copy again with what it has stored. One that stores nothing is made anew instead. */
  reload?: (copy: Copy) => Promise<void>;
}

/** Opens the page in which a check rehearses. It rejects with the reason if the guard cannot be whole there. */
export async function openPageCopy<Copy extends { host: ToolHost; close(): Promise<void> }>({
  make,
  enter,
  reload,
}: Copying<Copy>): Promise<PageCopy> {
  let copy: Copy | undefined;
  const close = async (): Promise<void> => copy?.close();
  // Closing a copy hands a renewed login back, so each new one is made from the original.
  const open = async (): Promise<CallingPipeline> => {
    await close();
    copy = await make();
    const obstacle = await copy.host.guard?.whyNoRehearsal();
    if (obstacle) throw new Error(obstacle);
    return enter(copy);
  };
  const restore = async (): Promise<void> => void (page.pipeline = await open());
  const page: PageCopy = {
    pipeline: await open().catch(async (error: unknown) => {
      await close();
      throw error;
    }),
    submitsForms: true,
    restore,
    replace: restore,
    async reload() {
      if (!reload) return restore();
      await reload(copy!);
      page.pipeline = await enter(copy!);
    },
    close,
  };
  return page;
}
