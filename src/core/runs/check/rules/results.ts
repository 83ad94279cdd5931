import { isJsonText, visitJsonValues } from '../../../secrets/json-text.ts';
import { isNamedSecret, mayHaveNamedSecret } from '../../../secrets/named-values.ts';
import { secretNameOf } from '../../../secrets/names.ts';
import { findSecrets } from '../../../secrets/shapes.ts';
import { count } from '../../../base/text.ts';
import type { CallRule } from '../rule.ts';
import { mayBeRefusal } from '../../../calls/refusal.ts';

/** About 12,000 tokens. */
const LONGEST_RESULT = 50_000;
/** A model gets an image as an image, which costs far less than its text would. */
const IMAGE_DATA = /"data":\s*"[A-Za-z\d+/=]*"/g;

export const outputMismatch: CallRule = {
  id: 'output-mismatch',
  finds: "A result breaks the tool's `outputSchema`.",
  why: 'A client that checks results rejects it, and one that trusts the schema misreads it.',
  fix: 'Change the result or the `outputSchema`, so that they agree.',
  severity: 'error',
  shrinks: true,
  judge({ record, broken }) {
    // The kit enforces a Standard Schema, and gives this in the place of a result that breaks it.
    if (record.error?.name === 'invalid_result' && !broken) {
      const message = 'The result does not match the tool’s outputSchema.';
      return { severity: 'error', message, evidence: record.error.message.split('\n').slice(-3) };
    }
    const found = record.findings?.find(({ rule }) => rule === 'output-mismatch');
    // Invalid input that comes back in the result is the fault of accepting it.
    if (!found || broken) return undefined;
    const [message, ...problems] = found.message.split(/(?<=outputSchema\.) /);
    // A deliberate "not found" is a failure in the wrong form, and not a broken result.
    const severity = mayBeRefusal(record.result) ? 'warning' : 'error';
    return { severity, message: message!, evidence: problems };
  },
};

export const resultTooLarge: CallRule = {
  id: 'result-too-large',
  finds: "A result would flood a model's context.",
  why: 'It costs time and money on every later step, and many agents cut it off.',
  fix: 'Return a page of the results, with only the fields that an agent needs, and a way to get more.',
  severity: 'warning',
  shrinks: true,
  judge({ record: { result = '' }, broken }) {
    if (result.length <= LONGEST_RESULT || broken) return undefined;
    const { length } = result.includes('"image"') ? result.replace(IMAGE_DATA, '') : result;
    if (length <= LONGEST_RESULT) return undefined;
    // Rounded, so that a timestamp in the result does not change the finding.
    const tokens = Number((length / 4).toPrecision(2));
    const evidence = [`It has about ${count(tokens, 'token')}`];
    return { severity: 'warning', message: "Its result would flood a model's context.", evidence };
  },
};

export const secretInResult: CallRule = {
  id: 'secret-in-result',
  finds: 'A result holds a credential.',
  why: "Every result goes to the model's provider, and a page's text can talk an agent into repeating it.",
  fix: 'Leave the credential out of the result, and rotate it if it is a real one.',
  severity: 'warning',
  shrinks: true,
  judge({ record: { result = '', args } }) {
    const named = namedCredentialsIn(result);
    const sent = JSON.stringify(args);
    const secrets = [...findSecrets(result), ...named].filter(
      ({ secret }) => !sent.includes(secret) && !/^(.)\1+$/u.test(secret),
    );
    const kinds = new Map(secrets.toReversed().map(({ secret, kind }) => [secret, kind]));
    const evidence = [...new Set(kinds.values())].map((kind) => `It has ${kind}`);
    if (evidence.length === 0) return undefined;
    return { severity: 'warning', message: 'Its result holds a credential.', evidence };
  },
};

/** The masker also hides a PIN and a bare `token`, but those are too often harmless to report. */
function namedCredentialsIn(result: string): { kind: string; secret: string }[] {
  const found: { kind: string; secret: string }[] = [];
  if (!mayHaveNamedSecret(result) || !isJsonText(result)) return found;
  visitJsonValues(result, (secret, at) => {
    const isCredential = isNamedSecret(secret, at) && secretNameOf(at.key) === 'password';
    if (isCredential && /^\S{8,}$/.test(secret))
      found.push({ kind: `a value for "${at.key}"`, secret });
  });
  return found;
}
