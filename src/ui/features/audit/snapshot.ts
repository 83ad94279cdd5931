import { describeLeftOut } from '../../../core/lint/markup.ts';
import { toLintedPage, type LintedPage } from '../../../core/lint/page.ts';
import type { Grading } from '../../../core/lint/rule.ts';
import type { Frame } from '../../../core/tools/host.ts';
import type { ToolsFile } from '../../../core/tools/tools-file.ts';
import type { MarkupWatcher, Reading } from './markup-watcher.ts';
import type { Report } from './report.ts';

interface Snapshot extends Pick<Report, 'partial' | 'gaps'> {
  page: LintedPage;
  rulesOff: Grading['rules'];
}

/** What can be judged of a tab now. What has not been read yet is not taken for missing. */
export function takeSnapshot(
  frames: readonly Frame[],
  watcher: MarkupWatcher | undefined,
  baseline: ToolsFile | undefined,
): Snapshot {
  const readings = frames.map((frame) => ({ frame, ...watcher?.readingOf(frame) }));
  const read = readings.flatMap(({ frame, markup }) =>
    markup ? [[frame.id, markup] as const] : [],
  );
  const unread = readings.filter(({ frame, markup }) => frame.status === 'ready' && !markup);
  const isLoading = frames.some(({ status }) => status === 'connecting');
  const page = toLintedPage(frames, new Map(read));
  return {
    page: { ...page, baseline, actions: unread.length > 0 ? undefined : page.actions },
    rulesOff: isLoading ? { 'no-tools': 'off', 'contract-drift': 'off' } : {},
    partial: isLoading || unread.some(({ failure }) => !failure),
    gaps: [...new Set(readings.flatMap((reading) => gapsIn(reading.frame, reading)))],
  };
}

function gapsIn(frame: Frame, { markup, failure }: Reading): string[] {
  const { url, status, late, notices } = frame;
  return [
    status === 'untrusted' && `A frame of ${frame.origin} is not trusted, so it went unchecked.`,
    status === 'outdated' && `Reload ${url} to check it.`,
    late && 'Reload the page to check scopes, effects and refused registrations too.',
    failure && `The markup of ${url} could not be read: ${failure}`,
    markup?.leftOut && describeLeftOut(markup, url),
    ...notices,
  ].filter((gap) => typeof gap === 'string');
}
