import type { ExpectMatcherState, MatcherReturnType } from '@playwright/test';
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

export function verdict(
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
