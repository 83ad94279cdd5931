import { fieldName, fromPointer } from '../../../base/json/pointer.ts';
import { parametersOf } from '../../../tools/schema/parameters.ts';
import { MASK } from '../../../secrets/masked.ts';
import { callsOf, givesValueAt, type EvalCase, type ExpectedCall } from '../file/case.ts';
import { exactText } from '../file/exact.ts';
import type { Attempt } from '../judge/made-call.ts';
import type { Verdict } from '../report/report.ts';
import type { Transcript } from './transcript.ts';

const ADVICE = 'Saving a case leaves passwords out: add a test account’s password to it.';
const MASKED = `The case has ${MASK} in place of a password.`;
const ABOUT_LOGIN = /password|credential|unauthori[sz]ed|(log|sign).?in/i;

/** Says so if the case's request or its expected arguments lost a password when it was saved. */
export function maskedPasswordIn({ messages, expected }: EvalCase): string | undefined {
  const request = messages.findLast(({ type }) => type === 'message');
  const parts = [request, ...callsOf(expected).map((call) => call.arguments)];
  return exactText(parts).includes(MASK) ? MASKED : undefined;
}

export function isLogin({ record }: Pick<Attempt, 'record'>): boolean {
  return ABOUT_LOGIN.test(`${record.tool} ${record.error?.message}`);
}

/** Says so if a smoke run had no real password for this call. */
export function passwordLackedBy(
  call: ExpectedCall,
  { tool, args, record }: Attempt,
  transcript: Transcript,
): string | undefined {
  if (exactText(args).includes(MASK)) return MASKED;
  const notGiven = (pointers: string[]): string | undefined => {
    const path = pointers.map(fromPointer).find((each) => !givesValueAt(call.arguments, each));
    return path && `The case gives no ${fieldName(path)} for ${record.tool}`;
  };
  const madeUp = notGiven(transcript.secretsIn(tool!, args));
  if (madeUp) return `${madeUp}, so a made-up one was sent.`;

  // Many tools have an optional password that has nothing to do with their failure.
  if (!record.error || !isLogin({ record })) return undefined;
  const everyField = Object.fromEntries(parametersOf(tool!).map(({ name }) => [name, name]));
  const absent = notGiven(transcript.secretsIn(tool!, everyField));
  return absent && `${absent}, so none was sent.`;
}

/** Without the real password, a failure is blamed on the case, and a pass gets a warning. */
export function blamingPassword(
  verdict: Verdict,
  lack: string | undefined,
  mayBeCause = true,
): Verdict {
  if (lack === undefined) return verdict;
  const wasRefused = verdict.rows.some(
    ({ expected, actual }) => actual?.outcome === 'error' && expected?.result === undefined,
  );
  if (!mayBeCause || (verdict.cause !== 'wrong' && !wasRefused))
    return { ...verdict, gaps: [...(verdict.gaps ?? []), { message: lack }] };
  const message = `${lack} ${ADVICE}`;
  return { ...verdict, status: 'failed', cause: 'case', message, lacksPassword: true };
}
