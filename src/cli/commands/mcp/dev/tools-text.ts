import { effectLabel } from '../../../../core/tools/effect.ts';
import type { Frame } from '../../../../core/tools/host.ts';
import { placeText } from '../../../../core/tools/source-place.ts';
import type { Session } from '../../../../node/session.ts';
import { clip } from '../../../../core/base/text.ts';
import type { Entry } from '../catalog.ts';
import { ANSWER_CHARS, fitting, indented, line } from './text.ts';

/** More tools than this could not fit into an answer, so their files are not looked for. */
const MOST_LOCATED = 200;

/** The tools in as much detail as fits: with schemas, or else without. */
export async function toolLines(entries: Entry[], session: Session): Promise<string[]> {
  const headings = await Promise.all(
    entries.map(async ({ tool, described: { name } }, at) => {
      const place = at < MOST_LOCATED ? await session.locate(tool) : undefined;
      const ownName = tool.name !== name && `named ${tool.name} in the page`;
      const about = [effectLabel(tool), ownName, place && placeText(place)];
      return line(`${name} (${about.filter(Boolean).join(', ')})`);
    }),
  );
  const whole = entries.map(({ described: { description = '', inputSchema }, tool }, at) =>
    [
      headings[at],
      ...indented([description, tool.problem ?? ''].filter(Boolean)),
      `  ${clip(JSON.stringify(inputSchema), ANSWER_CHARS - 2000)}`,
    ].join('\n'),
  );
  if (entries.length === 1 || whole.join('\n').length <= ANSWER_CHARS - 1000) return whole;
  const brief = entries.map(
    ({ described: { description = '' } }, at) => `${headings[at]}: ${clip(line(description), 80)}`,
  );
  return [...fitting(brief, 'tool'), 'Give "name" to see the schema of one.'];
}

/** The registrations that the browser refused, which the page itself may never hear of. */
export function refusalLines(frames: readonly Frame[]): string[] {
  return frames
    .flatMap(({ refusals }) => refusals)
    .map(({ name, reason }) => line(`Registering "${name}" was refused. ${reason}`));
}
