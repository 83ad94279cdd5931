import { messageOf } from '../../../core/base/errors.ts';
import type { JsonObject } from '../../../core/base/json/value.ts';
import type { Policy } from '../../../core/calls/gate.ts';
import type { CallRecord } from '../../../core/calls/record.ts';
import { CHECK_LIMITS } from '../../../core/runs/check/options.ts';
import { codeOfDraft } from '../../../core/runs/suggest/code/modules.ts';
import { compareRequests, type ComparedRequest } from '../../../core/runs/suggest/compare.ts';
import { exchangesIn, type DraftedTask } from '../../../core/runs/suggest/draft-task.ts';
import { shapeOfRequest } from '../../../core/runs/suggest/request.ts';
import { listTools, type ToolHost } from '../../../core/tools/host.ts';
import type { RecorderEvent } from '../../../core/tools/recording.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import type { Panel } from '../../panel.ts';
import { rehearsingPipeline } from '../../pipeline.ts';
import type { Tab, TabCopy } from '../../services.ts';

/** What a tool sent for the recorded task, beside what the UI did. */
export interface Proof {
  tool: string;
  /** Absent for a form that has no request to compare. */
  record?: CallRecord;
  requests: ComparedRequest[];
}

/** The guard cannot be whole in a copy of this page. */
export class NoRehearsal extends Error {}

const REHEARSE: Policy = async () => ({ as: 'rehearsal' });

const toolIn = (host: ToolHost, name: string): Tool | undefined =>
  listTools(host.frames()).find((tool) => tool.name === name);

/** Registers the draft in the page, and rehearses it with the recorded values. */
export async function tryDraft(
  panel: Panel,
  tab: Tab,
  task: DraftedTask,
  readRequests: readonly string[],
  signal: AbortSignal,
): Promise<Proof> {
  const { draft, recorded, requests, page } = task;
  const { name } = draft;
  const [top] = tab.host.frames();
  if (top?.origin !== new URL(page).origin)
    throw new Error(
      `The task was recorded on ${new URL(page).origin}. Go back to a tab of that site.`,
    );
  const tryHere = async (): Promise<Proof> => {
    if (toolIn(tab.host, name) && tab.draft?.name !== name)
      throw new Error(
        `The page has a tool ${name} already. Compare with that one, or give the draft another name.`,
      );
    await tab.tryDraft({ name, code: codeOfDraft(draft, 'plain') });
    if (draft.steps.length === 0) return { tool: name, requests: [] };
    // A draft only sends its requests, each of which is answered in the page. So it needs no copy.
    return compareIn(panel, tab, tab, { task, name, args: recorded, readRequests, signal });
  };
  if (top.url === page) return tryHere();
  if (draft.steps.length > 0) {
    // A hidden field may be only on the form's page. That is tried last, since a delete removes it.
    const proof = await tryHere();
    const readsField = requests.some(({ kept }) => kept.some(({ place }) => place === 'input'));
    if (!readsField || proof.requests.every(({ differences }) => differences.length === 0))
      return proof;
  }
  await tab.goto(page, signal);
  return tryHere();
}

export interface Comparing {
  task: DraftedTask;
  name: string;
  args: JsonObject;
  readRequests: readonly string[];
  signal: AbortSignal;
}

/** Rehearses one of the page's own tools in a copy of the tab. */
export async function compareTool(panel: Panel, tab: Tab, comparing: Comparing): Promise<Proof> {
  const copy = await panel.services.tabs.copy(tab, comparing.signal);
  try {
    if (!toolIn(copy.host, comparing.name))
      throw new NoRehearsal('a new load of the page does not have it');
    const obstacle = await copy.host.guard?.whyNoRehearsal().catch(messageOf);
    if (obstacle) throw new NoRehearsal(obstacle);
    return await compareIn(panel, tab, copy, comparing);
  } finally {
    await copy.close();
  }
}

/** Calls a tool while the recorder holds its writes. The task's own requests get their recorded answers. */
export async function compareIn(
  panel: Panel,
  tab: Tab,
  page: Pick<TabCopy, 'host' | 'record'>,
  { task, name, args, readRequests, signal }: Comparing,
): Promise<Proof> {
  const tool = toolIn(page.host, name);
  if (!tool) throw new Error(`The page has no tool ${name}.`);
  const replay = task.requests.map((request) => ({
    shape: shapeOfRequest(request),
    answer: request.answer ?? {},
  }));
  const events: RecorderEvent[] = [];
  const stop = await page.record({ holds: true, readRequests, replay }, (event) =>
    events.push(event),
  );
  const call = { tool, args, signal, settle: true, limitWaiting: true };
  const record = await rehearsingPipeline(panel, tab, page.host, CHECK_LIMITS.callTimeoutMs)
    .call(
      page === tab ? { ...call, caller: 'user' } : { ...call, caller: 'check', policy: REHEARSE },
    )
    .finally(stop);
  signal.throwIfAborted();
  return { tool: name, record, requests: compareRequests(task.requests, exchangesIn(events)) };
}
