import type { SourcePlace } from '../../../core/tools/source-place.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import type { Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';
import { sourceMapsOf } from './source-maps.ts';

/** The findings, each with the line that registers its tool where a source map tells. */
export function withLocations<F extends { subject?: Tool }>(
  panel: Panel,
  tab: Tab,
  findings: readonly F[],
): Promise<(F & { location?: SourcePlace })[]> {
  return Promise.all(
    findings.map(async (finding) => ({
      ...finding,
      location: finding.subject && (await sourceMapsOf(panel, tab).registration(finding.subject)),
    })),
  );
}
