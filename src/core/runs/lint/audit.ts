import { distinctGaps, gapsOf, type Gap } from '../../tools/gaps.ts';
import { listTools, type Frame } from '../../tools/host.ts';
import type { Tool } from '../../tools/tool.ts';
import type { RouteContents, ToolsFile } from '../../tools/tools-file.ts';
import type { PageAudit, PageFinding } from './lint-page.ts';
import { markupGaps, mergeActions, type MarkupReading } from './markup.ts';
import type { BareLoad, LintedPage } from './page.ts';
import type { Grading, LintFinding } from './rule.ts';
import { quote } from '../../secrets/quote.ts';
import { withHints } from '../../secrets/shapes.ts';

/** Everything that was read from a target at one moment. */
export interface Snapshot {
  frames: readonly Frame[];
  /** By frame id. Absent for a target that has no markup, such as a module. */
  markup?: ReadonlyMap<string, MarkupReading>;
  /** The `data-agent-action` values that a file of tools lists. */
  actions?: readonly string[];
  /** The top document's `Origin-Trial` header, which is empty if it has none. The panel cannot see it. */
  trialHeader?: string;
  bareLoad?: BareLoad;
  /** The saved contract to compare with. */
  baseline?: ToolsFile;
  /** The target is still being read, so nothing is reported as missing yet. */
  pending?: boolean;
}

/** Runs the rules under a time limit. The panel does that in workers, and the CLI in a `vm`. */
export interface Linter {
  /** The findings of each tool, in the order of the tools. */
  tools(tools: readonly Tool[], grading: Grading): Promise<LintFinding[][]>;
  page(page: LintedPage, grading: Grading): Promise<PageAudit>;
}

export interface AuditFinding extends PageFinding {
  /** The registration that a finding about a descriptor belongs to. */
  subject?: Tool;
}

export interface Audit {
  findings: AuditFinding[];
  gaps: Gap[];
}

/** Checks a snapshot. Pass `tools` to check only some of the descriptors. */
export async function audit(
  snapshot: Snapshot,
  grading: Grading,
  linter: Linter,
  tools: readonly Tool[] = listTools(snapshot.frames),
): Promise<Audit> {
  const [whole, ofTools] = await Promise.all([
    linter.page(toLintedPage(snapshot), grading),
    linter.tools(tools, grading),
  ]);
  const own = tools.flatMap((subject, index) =>
    ofTools[index]!.map((finding) => ({ ...finding, origin: subject.origin, subject })),
  );
  const gaps = [...readingGaps(snapshot), ...own.flatMap(unfinishedGap), ...whole.gaps];
  return {
    findings: [...whole.findings, ...own],
    gaps: distinctGaps(gaps.map((gap) => ({ ...gap, message: withHints(gap.message) }))),
  };
}

/** What is missing from a snapshot. A contract may be saved only when nothing is. */
export function readingGaps({ frames, markup, pending }: Snapshot): Gap[] {
  const ofFrames = frames.flatMap((frame) => [
    ...lateGaps(frame),
    ...frame.tools
      .filter(({ problem }) => problem)
      .map(({ name, problem }) => ({
        message: `The tool ${quote(name)} was not read in full. ${problem}`,
      })),
    ...markupGaps(markup?.get(frame.id), frame.url),
  ]);
  // While the page is still being read, a connecting frame is not a gap yet.
  const due = pending ? frames.filter(({ status }) => status !== 'connecting') : frames;
  return [...gapsOf(due), ...ofFrames];
}

/** What a contract keeps of a page. */
export function contentsOf({ frames, markup }: Snapshot): RouteContents {
  const read = [...(markup?.values() ?? [])].flatMap((reading) => reading.markup ?? []);
  return {
    tools: listTools(frames),
    actions: mergeActions(read.map(({ actions }) => actions)),
    offersSignIn: read.some(({ offersSignIn }) => offersSignIn) || undefined,
  };
}

function lateGaps({ url, late, tools }: Frame): Gap[] {
  if (!late && !tools.some(({ partial }) => partial)) return [];
  const unknown = 'Effects, scopes, output schemas and refused registrations are unknown';
  return [{ message: `${unknown} until ${url} is reloaded.` }];
}

function unfinishedGap({ unfinished, rule, tool }: LintFinding): Gap[] {
  if (!unfinished) return [];
  return [
    { message: `The tool ${quote(tool)} was not checked in full. Its ${rule} finding says why.` },
  ];
}

function toLintedPage(snapshot: Snapshot): LintedPage {
  const { frames, markup, actions, trialHeader, baseline, bareLoad, pending } = snapshot;
  const markupOf = ({ id }: Frame) => markup?.get(id)?.markup;
  const ready = frames.filter(({ status }) => status === 'ready');
  const isRead = markup !== undefined && ready.every(markupOf);
  return {
    frames: frames.map((frame) => {
      const { elements, scriptOrigins, trialTokens = [] } = markupOf(frame) ?? {};
      const header = frame.isTop ? trialHeader : undefined;
      return {
        ...frame,
        elements,
        scriptOrigins,
        trialTokens: [...trialTokens, ...(header?.match(/[^\s,"']+/g) ?? [])],
        allTokensKnown: elements !== undefined && header !== undefined,
      };
    }),
    actions: isRead ? mergeActions(ready.map((frame) => markupOf(frame)!.actions)) : actions,
    baseline,
    bareLoad,
    pending,
    incomplete: gapsOf(frames).length > 0,
  };
}
