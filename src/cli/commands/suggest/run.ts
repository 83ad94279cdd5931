import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { count } from '../../../core/base/text.ts';
import { describeCandidate, withoutDraft } from '../../../core/runs/suggest/candidates.ts';
import { codeOfDraft } from '../../../core/runs/suggest/code/modules.ts';
import { verdictOf } from '../../../core/runs/report/verdict.ts';
import {
  suggest,
  type Suggestions,
  type SuggestOptions,
} from '../../../node/project/suggest/suggest.ts';
import { createAll } from '../../../node/write-file.ts';
import { commandMasker } from '../../masker.ts';
import type { TargetOptions } from '../../options.ts';
import { colors, plainLine, print, printValue, report, warn } from '../../output.ts';
import { conclude, withProject } from '../../project.ts';

export interface SuggestFlags extends TargetOptions, SuggestOptions {
  json?: boolean;
  out?: string;
}

export function run(spec: string | undefined, flags: SuggestFlags): Promise<void> {
  return withProject(flags, async (project) => {
    const found = await suggest(project, spec, flags);
    const { candidates, gaps } = found;
    const listed = candidates.map(withoutDraft);
    if (flags.json)
      printValue({ version: 1, candidates: listed, ...(gaps.length > 0 && { gaps }) });
    else print(toText(found, flags.out === undefined));
    if (flags.out !== undefined) writeDrafts(found, flags.out);
    conclude(verdictOf({ gaps }));
  });
}

function toText({ candidates, gaps }: Suggestions, offersDrafts: boolean): string {
  const open = candidates.filter(({ coveredBy }) => !coveredBy);
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [[colors.underline(title), ...lines].join('\n')] : [];
  const lineOf = (name: string, text: string): string =>
    `  ${colors.bold(plainLine(name))}  ${plainLine(text)}`;
  const summary =
    candidates.length === 0
      ? 'No form or task was found. Record one in the panel, or name a HAR file with --har.'
      : `No tool covers ${open.length} of ${count(candidates.length, 'task')}.${offersDrafts && open.length > 0 ? ' --out <dir> writes a draft for each.' : ''}`;
  return [
    ...section(
      'Not covered',
      open.map((each) => lineOf(each.name, describeCandidate(each))),
    ),
    ...section(
      'Covered',
      candidates
        .filter(({ coveredBy }) => coveredBy)
        .map((each) => lineOf(each.coveredBy!, describeCandidate(each))),
    ),
    ...section(
      'Not checked',
      gaps.map(({ message }) => `  ${plainLine(message)}`),
    ),
    colors.bold(summary),
  ].join('\n\n');
}

/** A draft that is there may have been edited, so it stays. */
function writeDrafts({ candidates }: Suggestions, folder: string): void {
  const files = candidates
    .filter(({ coveredBy }) => !coveredBy)
    .map(({ draft }) => ({
      path: join(folder, `${draft.name}.js`),
      text: commandMasker.output(codeOfDraft(draft, 'plain')),
    }));
  const fresh = files.filter(({ path }) => !existsSync(path));
  for (const { path } of files.filter((file) => !fresh.includes(file)))
    warn(`${path} exists, and was left as it is.`);
  createAll(fresh);
  if (fresh.length > 0)
    report(
      `Wrote ${count(fresh.length, 'draft')} to ${plainLine(folder)}. Import one in its page, and run "toolscope check".`,
    );
}
