import type { ExpectMatcherState, MatcherReturnType } from '@playwright/test';
import { createColors } from 'picocolors';
import type { TargetResult } from '../node/reports/lint-result.ts';
import { toText } from '../node/reports/lint-text.ts';
import type { Colors } from '../node/reports/plain.ts';
import { Session } from '../node/session.ts';

/** A message also goes into JUnit and JSON reports, so it has no colours of its own. */
export const NO_COLORS: Colors = createColors(false);

export function sessionOf(received: unknown, matcher: string): Session {
  if (received instanceof Session) return received;
  throw new TypeError(
    `${matcher}() takes the \`tools\` fixture, or a session from open() or attach().`,
  );
}

export function lintReport(result: TargetResult): string {
  return toText([result], NO_COLORS);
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
