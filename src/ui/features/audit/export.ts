import { learnLogin } from '../../../core/calls/call-secrets.ts';
import type { FullReport } from '../../../core/runs/export/full-report.ts';
import { lintReport } from '../../../core/runs/lint/lint-report.ts';
import { listTools } from '../../../core/tools/host.ts';
import { toManifest } from '../../../core/tools/manifest.ts';
import type { Panel } from '../../panel.ts';
import { loadMasker } from '../secrets/masker.ts';
import { withLocations } from '../source/locate-all.ts';
import { auditSettingsOf } from './audit-settings.ts';
import type { Report } from './report.ts';
import { candidatesIn } from './Uncovered.tsx';

/** The audit of a page, as the report that `toolscope lint` would make. */
export async function exportedAudit(
  panel: Panel,
  { tab, frames, findings, gaps }: Report,
): Promise<FullReport> {
  const masker = await loadMasker(panel);
  const tools = listTools(frames);
  await learnLogin(masker, tab.host, true);
  for (const tool of tools) masker.learnTool(tool);
  const located = (await withLocations(panel, tab, findings)).map(
    ({ subject: _subject, rule, severity, ...rest }) => ({
      ...masker.value(rest),
      rule,
      severity,
    }),
  );
  const target = {
    spec: masker.text(frames[0]?.url ?? ''),
    kind: 'page' as const,
    toolNames: tools.map(({ name }) => name),
    findings: located,
    gaps: masker.value(gaps),
  };
  return {
    ...lintReport([target], auditSettingsOf(panel).getState()),
    candidates: await candidatesIn(panel, { tab, frames }),
    app: masker.value(toManifest(tools, [])),
  };
}
