import { createStore } from 'zustand';
import { messageOf } from '../../../core/base/errors.ts';
import type { ReportFile } from '../../../core/runs/export/full-report.ts';
import { perPanel, type Panel } from '../../panel.ts';
import { readJsonFile } from '../../read-file.ts';

/** The report that Audit and Check show in the place of their own, until it is closed. */
export const openedReport = perPanel(() =>
  createStore<{ name: string; report: ReportFile } | undefined>(() => undefined),
);

export async function openReport(panel: Panel, file: File): Promise<void> {
  try {
    const { readReport } = await import('../../../core/runs/export/read-report.ts');
    const report = readReport(await readJsonFile(file), file.name);
    panel.alert.setState(undefined, true);
    openedReport(panel).setState({ name: file.name, report }, true);
  } catch (error) {
    panel.alert.setState(messageOf(error));
  }
}
