import type { ReactNode } from 'react';
import { describeExtent, type CheckReport } from '../../../core/runs/check/report.ts';
import { describeCounts } from '../../../core/runs/report/summary.ts';
import { shortList } from '../../../core/secrets/quote.ts';
import { withoutQuery } from '../../../core/base/sites.ts';
import type { Frame } from '../../../core/tools/host.ts';
import { Notice } from '../../components/Notice.tsx';
import { shortTime } from '../log/labels.ts';
import { registrationsOf, type CheckRun } from './results.ts';

interface CheckSummaryProps {
  runs: readonly CheckRun[];
  report: CheckReport;
  frames: readonly Frame[];
}

/** What was found, when, and whether it still holds for the page. */
export function CheckSummary({ runs, report, frames }: CheckSummaryProps): ReactNode {
  const [{ url, at }, ...later] = runs as [CheckRun, ...CheckRun[]];
  const names = later.map(({ only, report: { seed } }) =>
    seed === report.seed ? only! : `${only} (seed ${seed})`,
  );
  const age = describeAge(runs, frames);
  return (
    <>
      <output className="check-summary">
        <strong>{describeCounts(report.findings)}</strong> in {describeExtent(report)}
        {url !== frames[0]?.url && `, on ${withoutQuery(url)}`}.{' '}
        <span className="quiet">
          Checked at {shortTime(at)}
          {names.length > 0 && `, and ${shortList(names)} later`}.
        </span>
      </output>
      {age && <Notice tone="warning">{age}</Notice>}
    </>
  );
}

/** Nothing, if the page's tools are still the ones that were checked. */
export function describeAge(
  runs: readonly CheckRun[],
  frames: readonly Frame[],
): string | undefined {
  const { registrations } = runs[0]!;
  if (registrations === registrationsOf(frames)) return undefined;
  const change =
    registrations === undefined
      ? 'The panel has been closed since, so the page may have changed.'
      : 'The page has loaded again or changed its tools since.';
  return `${change} Check it again for current results.`;
}
