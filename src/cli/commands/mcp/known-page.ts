import { pageChange, pageChanged } from '../../../core/calls/page-change.ts';
import type { CallEnd } from '../../../core/calls/record.ts';
import { listTools, type Frame, type ToolHost } from '../../../core/tools/host.ts';
import type { Tool } from '../../../core/tools/tool.ts';

/**
 * The page as it was at the last list or result that a client got. Two pages may have the same
 * tools, and then no notification tells a client that the user has gone from one to the other.
 */
export class KnownPage {
  readonly #host: Pick<ToolHost, 'frames'>;
  #frames: readonly Frame[] = [];

  constructor(host: Pick<ToolHost, 'frames'>) {
    this.#host = host;
  }

  update(): void {
    // A target that is away for a while may come back on another page.
    if (this.#host.frames().length > 0) this.#frames = this.#host.frames();
  }

  /** Refuses a call that may be meant for the known page's tool of that name. A reload is no move. */
  refusalFor(tool: Tool): CallEnd | undefined {
    const change = pageChange(this.#frames, this.#host.frames(), tool);
    if (!change || change.from === change.to) return undefined;
    const isAmbiguous = listTools(this.#frames).some(({ name }) => name === tool.name);
    return isAmbiguous ? pageChanged(change) : undefined;
  }
}
