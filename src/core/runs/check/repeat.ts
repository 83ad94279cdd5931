import type { JsonObject } from '../../base/json/value.ts';
import { asCommand, asEarlierCall } from '../../calls/log/copy-as.ts';
import { splitPasswords } from '../../secrets/arguments.ts';
import type { Masker } from '../../secrets/masker.ts';
import { shownArguments } from '../../secrets/shown-arguments.ts';
import { FILE_ORIGIN } from '../../base/sites.ts';
import { CANCEL_AFTER_MS } from './faults.ts';
import type { CheckFinding } from './report.ts';

/** A finding's input, with a mask in the place of each secret. The masker learns nothing from it. */
export function shownInput({ subject, args }: CheckFinding, masker: Masker): JsonObject {
  return shownArguments(subject, args, masker) as JsonObject;
}

export function wayOf({ url, after }: CheckFinding): CheckFinding['way'] {
  return { url, after: after.map(({ tool }) => tool) };
}

/** The `toolscope call` that shows a finding again, without any secret. `flags` open its page. */
export function repeatCommand(
  { subject, args, url, after, references, isInvalid, wasHeld, rehearsal }: CheckFinding,
  masker: Masker,
  flags: readonly string[] = [],
): string {
  const { origin, name: tool, frame } = subject;
  const earlier = after.flatMap((call) => {
    const split = splitPasswords(call.tool === tool ? subject : {}, call.arguments);
    return [
      '--after',
      asEarlierCall({ ...split, tool: call.tool, args: masker.value(split.args) }),
    ];
  });
  const isModule = origin === FILE_ORIGIN && /\.[cm]?[jt]s$/i.test(url);
  const split = splitPasswords(subject, { ...args, ...references });
  const [isRehearsed, answer] = [rehearsal !== undefined, rehearsal?.answer ?? 200];
  return asCommand({ ...split, args: masker.value(split.args), url, origin, tool }, [
    ...flags,
    ...(frame ? ['--origin', origin] : []),
    ...(isInvalid ? ['--no-validate'] : []),
    // As the user's own call, it would send what the check has held. A module cannot be rehearsed.
    ...((wasHeld || isRehearsed) && !isModule
      ? [after.length > 0 && isRehearsed ? '--rehearse-after' : '--rehearse']
      : []),
    ...(answer === 200 ? [] : ['--answer', String(answer)]),
    ...(answer === 'hang' ? ['--timeout', String(CANCEL_AFTER_MS)] : []),
    ...(isRehearsed && subject.form?.autoSubmit === false && !flags.includes('--submit')
      ? ['--submit']
      : []),
    ...earlier,
  ]);
}
