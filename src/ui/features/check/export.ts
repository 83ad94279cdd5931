import { checkReport } from '../../../core/runs/check/check-report.ts';
import { repeatCommand, shownInput, wayOf } from '../../../core/runs/check/repeat.ts';
import type { FullReport } from '../../../core/runs/export/full-report.ts';
import { withVerdict } from '../../../core/runs/report/verdict.ts';
import type { Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';
import { auditSettingsOf } from '../audit/audit-settings.ts';
import { loadMasker } from '../secrets/masker.ts';
import { withLocations } from '../source/locate-all.ts';
import { reportOf, type CheckRun } from './results.ts';

/** The panel's checks of a page, as the report that `toolscope check` would make. */
export async function exportedCheck(
  panel: Panel,
  tab: Tab,
  runs: readonly CheckRun[],
  failure?: string,
): Promise<FullReport> {
  const masker = await loadMasker(panel);
  const report = reportOf(runs);
  const findings = (await withLocations(panel, tab, report.findings)).map((finding) => ({
    ...finding,
    args: shownInput(finding, masker),
    location: masker.value(finding.location),
    way: wayOf(finding),
    repeat: repeatCommand(finding, masker),
  }));
  const writes = runs.flatMap((run) => run.writes ?? []);
  return checkReport(
    withVerdict({ ...report, findings, writes, failure }),
    { spec: masker.text(runs[0]!.url), failure },
    auditSettingsOf(panel).getState(),
  );
}
