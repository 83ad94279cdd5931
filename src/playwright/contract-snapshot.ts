import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test, type TestInfo } from '@playwright/test';
import { RULES } from '../core/runs/lint/all-rules.ts';
import type { Grading } from '../core/runs/lint/rule.ts';
import type { Report } from '../core/runs/report/report.ts';
import { fileText } from '../core/secrets/file-text.ts';
import type { Masked } from '../core/secrets/masked.ts';
import { lintReport } from '../core/runs/lint/lint-report.ts';
import { readBaseline } from '../node/reports/lint-result.ts';
import type { Session } from '../node/session.ts';
import { writeWhole } from '../node/write-file.ts';
import { reportText } from './verdict.ts';

const ONLY_DRIFT: Grading = {
  preset: 'recommended',
  rules: Object.fromEntries(
    RULES.flatMap(({ id }) => (id === 'contract-drift' ? [] : [[id, 'off']])),
  ),
};

const UPDATE = 'If the change is meant, run the tests with --update-snapshots.';

/** How many unnamed snapshots each test has asked for. */
const counts = new WeakMap<TestInfo, number>();

/** Compares a session with its test's snapshot file, or writes that as `--update-snapshots` says. */
export async function compareWithSnapshot(
  session: Session,
  name: string | undefined,
  { exact, mayWrite }: { exact?: boolean; mayWrite: boolean },
): Promise<{ pass: boolean; text: string; report?: Report }> {
  const info = test.info();
  if (info.project.ignoreSnapshots) return { pass: mayWrite, text: 'Snapshots are ignored.' };
  const path = pathOf(info, name);
  const shown = relative('.', path);
  const mode = mayWrite ? info.config.updateSnapshots : 'none';
  const exists = existsSync(path);
  const updates = mode === 'all' || mode === 'changed';

  await session.settled();
  // An unreadable snapshot can still be replaced.
  const baseline = exists
    ? await readBaseline(path).catch((error: unknown) =>
        updates ? undefined : Promise.reject(error as Error),
      )
    : undefined;
  const result = await session.audit(ONLY_DRIFT, baseline);
  const report = lintReport([result], ONLY_DRIFT);
  const changes = reportText(report);
  const writes = updates || (!exists && mode === 'missing');
  if (result.gaps.length > 0 && mayWrite) {
    const refusal = writes
      ? `${shown} was not written, because`
      : `${shown} cannot be compared, because`;
    return {
      pass: false,
      report,
      text: `${refusal} the page was not read in full.\n\n${changes}`,
    };
  }

  if (writes) {
    const text = fileText(session.masker, await session.manifest());
    // The port of a dev server may differ from run to run, and is no change to the contract.
    if (mode === 'all' || !baseline || result.findings.length > 0) write(path, text);
    return { pass: updates, text: `There was no snapshot at ${shown}, so it was written.` };
  }
  if (!exists) return { pass: false, text: `There is no snapshot at ${shown}. ${UPDATE}` };
  const breaks = result.findings.some(({ severity }) => exact || severity === 'error');
  return { pass: !breaks, report, text: `Compared with ${shown}:\n\n${changes}\n\n${UPDATE}` };
}

/** Beside the test's other snapshots, but without their platform's name: a contract is the same on all. */
function pathOf(info: TestInfo, name: string | undefined): string {
  if (name !== undefined)
    return join(info.snapshotDir, name.endsWith('.json') ? name : `${name}.json`);
  const count = (counts.get(info) ?? 0) + 1;
  counts.set(info, count);
  const title = info.titlePath
    .slice(1)
    .join(' ')
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 100);
  return join(info.snapshotDir, `${title}-${count}.contract.json`);
}

function write(path: string, text: Masked): void {
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeWhole(path, text);
}
