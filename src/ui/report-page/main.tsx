import '../theme.css';
import '../base.css';
import { createRoot } from 'react-dom/client';
import type { ReportFile } from '../../core/runs/export/full-report.ts';
import { ReportPage } from './ReportPage.tsx';

// scripts/report-template-plugin.ts builds this into one HTML file, with the report as JSON in it.
const report = JSON.parse(document.getElementById('report')!.textContent) as ReportFile;
document.title = `${report.verdict === 'pass' ? 'Passed' : 'Failed'} · Toolscope ${report.command}`;
createRoot(document.getElementById('root')!).render(<ReportPage report={report} />);
