import { test, type ExpectMatcherState, type MatcherReturnType } from '@playwright/test';
import { createColors } from 'picocolors';
import type { Report } from '../core/runs/report/report.ts';
import { toText } from '../core/runs/report/text.ts';
import { Session } from '../node/session.ts';

export function sessionOf(received: unknown, matcher: string): Session {
  if (received instanceof Session) return received;
  throw new TypeError(
    `${matcher}() takes the \`tools\` fixture, or a session from open() or attach().`,
  );
}

/** A message also goes into JUnit and JSON reports, so it has no colours of its own. */
export function reportText(report: Report): string {
  return toText(report, createColors(false));
}

/** If the matcher fails, the report is attached to the test as HTML. */
export async function verdictWithReport(
  state: ExpectMatcherState,
  name: string,
  session: Session,
  { pass, text, report }: { pass: boolean; text: string; report?: Report },
): Promise<MatcherReturnType> {
  if (pass === state.isNot && report && isInTest()) {
    const { toHtml } = await import('../core/runs/export/html.ts');
    const app = await session.manifest().catch(() => undefined);
    const body = toHtml({ ...report, verdict: pass ? 'pass' : 'fail', app }, session.masker);
    await test.info().attach('toolscope-report.html', { body, contentType: 'text/html' });
  }
  return verdict(state, name, pass, text);
}

/** Playwright's `expect` also works outside its runner. */
function isInTest(): boolean {
  try {
    return Boolean(test.info());
  } catch {
    return false;
  }
}

export function outcomeOf(report: Report): Parameters<typeof verdictWithReport>[3] {
  return { pass: report.verdict === 'pass', text: reportText(report), report };
}

function verdict(
  { isNot }: ExpectMatcherState,
  name: string,
  pass: boolean,
  report: string,
): MatcherReturnType {
  return {
    name,
    pass,
    message: () => `expect(tools)${isNot ? '.not' : ''}.${name}() failed\n\n${report}`,
  };
}
