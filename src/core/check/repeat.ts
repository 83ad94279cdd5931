import type { JsonObject } from '../json/value.ts';
import { maskSecrets } from '../lint/text/secrets.ts';
import { asCommand, asEarlierCall } from '../log/copy-as.ts';
import { splitPasswords, withPasswords } from '../secrets/arguments.ts';
import { MASK, type Masker } from '../secrets/masker.ts';
import type { CheckFinding } from './report.ts';

/** A finding's input, with a mask in the place of each secret. The masker learns nothing from it. */
export function shownArguments({ subject, args }: CheckFinding, masker: Masker): JsonObject {
  const split = splitPasswords(subject, args);
  const masks = split.passwords.map(({ pointer }) => ({ pointer, value: MASK }));
  const json = JSON.stringify(withPasswords(masker.value(split.args), masks));
  return JSON.parse(json, (_key, value: unknown) =>
    typeof value === 'string' ? maskSecrets(value) : value,
  ) as JsonObject;
}

/** The `toolscope call` that shows a finding again, without any secret. `flags` open its page. */
export function repeatCommand(
  { subject, args, url, after, isInvalid }: CheckFinding,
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
  const split = splitPasswords(subject, args);
  const command = asCommand({ ...split, args: masker.value(split.args), url, origin, tool }, [
    ...flags,
    ...(frame ? ['--origin', origin] : []),
    ...(isInvalid ? ['--no-validate'] : []),
    ...earlier,
  ]);
  return maskSecrets(command);
}
