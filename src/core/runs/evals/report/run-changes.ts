import { groupBy } from '../../../base/group-by.ts';
import { toolChanges } from '../../lint/drift/tool-changes.ts';
import { parametersOf } from '../../../tools/schema/parameters.ts';
import { MASK } from '../../../secrets/masked.ts';
import type { Gap } from '../../../tools/gaps.ts';
import type { Tool } from '../../../tools/tool.ts';
import type { FileTool } from '../../../tools/tools-file.ts';
import { clip } from '../../../base/text.ts';
import { EVAL_LIMITS } from '../limits.ts';
import { distinctGaps, gapsIn, type CaseResult } from './report.ts';

/** A tool as a run first saw it. */
export interface SeenTool {
  name: string;
  /** Truncated if `rest` is absent. */
  description: string;
  schemaHash: string;
  /** The other fields. Absent past the size limit, and in runs of the first stored format. */
  rest?: Omit<FileTool, 'name' | 'description'> & Pick<Tool, 'partial'>;
  /** It is not known to be on the start page, so another run may just not have reached it. */
  isLater?: boolean;
}

/** What a run was made with. */
export interface RunSetup {
  number: number;
  url: string;
  /** Its address was stored without the query. */
  lacksQuery?: boolean;
  /** Absent for a smoke run. */
  model?: string;
  debuggingTools?: boolean;
  /** The user's own system prompt. */
  system?: string;
  /** The names of the tools that the model was not offered. */
  switchedOff?: string[];
  tools: SeenTool[];
  /** Why `tools` may lack some of the start page's. */
  toolsGap?: string;
  results: CaseResult[];
}

export interface RunChange {
  subject: string;
  /** Either a sentence, or the two values. */
  message?: string;
  before?: string;
  after?: string;
}

export interface RunChanges {
  changes: RunChange[];
  gaps: Gap[];
}

/** Everything that differs between two runs' setups, and everything that could not be compared. */
export function runChanges(before: RunSetup, after: RunSetup): RunChanges {
  const found: RunChanges = { changes: [], gaps: [] };
  const values = (subject: string, read: (run: RunSetup) => string): void =>
    addValues(found, subject, read(before), read(after));
  const old = [before, after].find(({ lacksQuery }) => lacksQuery);

  values('Model', ({ model }) => model ?? 'none (smoke)');
  if (before.model && after.model) {
    values('Debugging tools', ({ debuggingTools }) => (debuggingTools ? 'offered' : 'not offered'));
    values('System prompt', ({ system }) => system ?? 'the default');
    values('Tools switched off', ({ switchedOff }) => switchedOff?.join(', ') || 'none');
  }
  values('Start page', ({ url }) => (old ? url.replace(/[?#].*/s, '') : url));
  if (old) addGap(found, `Run ${old.number} did not keep the query of its start page.`);
  else if (after.url.includes(MASK))
    addGap(found, 'The masked part of the start page is not kept.');

  for (const run of [before, after]) {
    const messages = [run.toolsGap, ...gapsIn(run.results).map(({ message }) => message)];
    for (const message of messages) if (message) addGap(found, `Run ${run.number}: ${message}`);
  }
  compareLists(before, after, found);
  return { ...found, gaps: distinctGaps(found.gaps) };
}

function compareLists(before: RunSetup, after: RunSetup, found: RunChanges): void {
  const byName = ({ tools }: RunSetup) => new Map(tools.map((tool) => [tool.name, tool]));
  const [earlier, later] = [byName(before), byName(after)];
  const removed = new Set(before.tools.filter(({ name }) => !later.has(name)));
  const added = after.tools.filter(({ name }) => !earlier.has(name));
  const formerOf = renames([...removed], added);
  const onlyIn = (run: RunSetup, other: RunSetup, tool: SeenTool, message: string): void => {
    if (!tool.isLater && !other.toolsGap) found.changes.push({ subject: tool.name, message });
    else
      addGap(
        found,
        `Only run ${run.number} saw ${tool.name}. Run ${other.number} may not have reached it.`,
      );
  };

  for (const tool of after.tools) {
    const former = earlier.get(tool.name) ?? formerOf.get(tool);
    if (!former) {
      onlyIn(after, before, tool, 'The tool is new.');
      continue;
    }
    if (removed.delete(former)) {
      found.changes.push({
        subject: tool.name,
        message: `The tool was renamed from ${former.name}.`,
      });
    }
    compareTool(former, tool, found);
  }
  for (const tool of removed) onlyIn(before, after, tool, 'The tool was removed.');
}

/**
 * A new tool counts as a rename if only it and one removed tool share a description or a schema.
 */
function renames(removed: SeenTool[], added: SeenTool[]): Map<SeenTool, SeenTool> {
  const formerOf = new Map<SeenTool, SeenTool>();
  const keys = [
    ({ description }: SeenTool) => description,
    ({ schemaHash: hash, rest }: SeenTool) => (rest && parametersOf(rest).length > 0 ? hash : ''),
  ];
  for (const keyOf of keys) {
    const paired = new Set([...formerOf].flat());
    const [olds, news] = [removed, added].map((tools) =>
      groupBy(
        tools.filter((tool) => !paired.has(tool)),
        keyOf,
      ),
    );
    for (const [key, [tool, other]] of news!) {
      const formers = olds!.get(key);
      if (key && !other && formers?.length === 1) formerOf.set(tool!, formers[0]!);
    }
  }
  return formerOf;
}

function compareTool(before: SeenTool, after: SeenTool, found: RunChanges): void {
  const { name } = after;
  if (!before.rest || !after.rest) return compareSummaries(before, after, found);
  addValues(found, `Description of ${name}`, before.description, after.description);
  const changes = toolChanges(
    { ...before.rest, name, description: '' },
    { ...after.rest, name, description: '' },
  );
  for (const { message, uncompared } of changes) {
    if (uncompared) addGap(found, `${name}: ${message}`);
    else found.changes.push({ subject: name, message });
  }
  // The drift check ignores these changes because callers cannot tell, but a model might.
  const isExplained = changes.some(({ path }) => path.startsWith('/inputSchema'));
  if (before.schemaHash !== after.schemaHash && !isExplained) {
    found.changes.push({
      subject: name,
      message: 'The input schema is written differently, and takes the same arguments.',
    });
  }
}

function compareSummaries(before: SeenTool, after: SeenTool, found: RunChanges): void {
  const { name } = after;
  const [was, is] = [before, after].map(({ description }) =>
    clip(description, EVAL_LIMITS.summaryChars),
  );
  if (was !== is) addValues(found, `Description of ${name}`, before.description, after.description);
  if (before.schemaHash !== after.schemaHash) {
    found.changes.push({ subject: name, message: 'The input schema changed.' });
  }
  addGap(
    found,
    'One run kept some tools only in part, so their long descriptions, the details of their schemas and their other fields are not compared.',
  );
}

function addValues({ changes }: RunChanges, subject: string, before: string, after: string): void {
  if (before !== after) changes.push({ subject, before, after });
}

function addGap({ gaps }: RunChanges, message: string): void {
  gaps.push({ message });
}
