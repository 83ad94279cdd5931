import { InputError } from '../../../../core/base/errors.ts';
import { pathOf, withoutQueries } from '../../../../core/runs/contract/paths.ts';
import { describeCandidate } from '../../../../core/runs/suggest/candidates.ts';
import { codeOfDraft } from '../../../../core/runs/suggest/code/modules.ts';
import { suggestOnPage } from '../../../../node/project/suggest/suggest.ts';
import type { SurveyOptions } from '../../../../node/project/suggest/survey.ts';
import type { Session } from '../../../../node/session.ts';
import { fitting, line } from './text.ts';

/** The page's candidates, or the draft of the one that is named. */
export async function suggestLines(
  session: Session,
  name: string | undefined,
  options: SurveyOptions,
): Promise<string[]> {
  if (session.kind !== 'page') throw new InputError('The target is a module, so it has no forms.');
  const route = withoutQueries(pathOf(session.host.frames()[0]!.url));
  const { candidates, gaps } = await suggestOnPage(session, route, options);
  if (name !== undefined) {
    const wanted = candidates.find((each) => each.name === name);
    if (!wanted)
      throw new InputError(
        `This page has no candidate ${line(name)}. Call it without "name" for the list.`,
      );
    return [session.masker.output(codeOfDraft(wanted.draft, 'plain'))];
  }
  const lines = candidates.map((each) =>
    line(
      `${each.name}: ${describeCandidate(each)}. ${each.coveredBy ? `${each.coveredBy} covers it.` : 'No tool covers it.'}`,
    ),
  );
  return [
    ...(lines.length > 0
      ? fitting(lines, 'form')
      : ['This page has no form that could be a tool.']),
    ...fitting(
      gaps.map(({ message }) => line(message)),
      'gap',
      800,
    ),
  ];
}
