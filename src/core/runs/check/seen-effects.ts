import type { CallRecord } from '../../calls/record.ts';
import { judgeSent, judgeWrites, requestEvidence } from '../../calls/trace/writes.ts';
import { withoutQuery } from '../../base/sites.ts';
import { soundsLikeRead } from '../../tools/risks.ts';
import type { ToolDescriptor } from '../../tools/tool.ts';
import type { Observation } from './rule.ts';
import type { Change } from './watched-reads.ts';

const MOST_LINES = 4;

/** What the calls of one tool were seen to do. */
export class SeenEffects {
  readonly #writes = new Set<string>();
  readonly #reads = new Set<string>();
  #changesPage = false;
  #deletes = false;

  get hasWritten(): boolean {
    return this.#writes.size > 0;
  }

  /** Its writes or, if it made none, its reads. */
  get lines(): string[] {
    const lines = [...(this.hasWritten ? this.#writes : this.#reads)].slice(0, MOST_LINES);
    return this.#changesPage && !this.hasWritten ? [...lines, 'a change in the page'] : lines;
  }

  note({ trace = {}, rehearsed }: CallRecord): void {
    for (const request of trace.requests?.filter(({ background }) => !background) ?? []) {
      // Nothing tells a socket's question from its command, so it counts as the worse.
      const writes = judgeSent({ ...request, unsure: undefined }) ?? request.method === 'SEND';
      if (request.unsure && !(writes && request.held && rehearsed)) continue;
      const url = withoutQuery(request.url).replace(
        /(?<=\/)(?:\d+|[\da-f-]{20,})(?=\/|$)/gi,
        ':id',
      );
      const lines = writes ? this.#writes : this.#reads;
      if (lines.size < MOST_LINES) lines.add(requestEvidence({ ...request, url }));
      this.#deletes ||= request.method === 'DELETE';
    }
    for (const line of judgeWrites({ storage: trace.storage })?.evidence ?? [])
      this.#writes.add(line);
    this.#changesPage ||= Boolean(
      trace.page?.added.length || trace.page?.removed.length || trace.navigatedTo,
    );
  }

  noteChanges(changes: readonly Change[]): void {
    for (const { tool } of changes) this.#writes.add(`a change in the answer of ${tool}`);
  }

  /** For a tool that declares no effect: what it did, and the hint to add. */
  advice(tool: ToolDescriptor): Observation {
    const lasting = this.#deletes ? ', and consequentialHint: true if that cannot be undone' : '';
    const ending = this.hasWritten
      ? `was seen to write. Add readOnlyHint: false${lasting}.`
      : this.#changesPage
        ? 'was seen to change the page. Add readOnlyHint: false, unless it only shows something.'
        : soundsLikeRead(tool) || this.#reads.size > 0
          ? 'was only seen to read. If it changes nothing, add readOnlyHint: true.'
          : 'sent and stored nothing. Add readOnlyHint: false if it changes the page’s memory, and else true.';
    return {
      severity: 'info',
      message: `It declares no effect, and ${ending}`,
      evidence: this.lines,
    };
  }
}
