import { tryParseJson } from '../json/try-parse.ts';
import { isJsonObject, ownValue, type JsonObject } from '../json/value.ts';
import type { Execution, ThrownError } from '../tools/host.ts';
import type { CallEnd, Outcome } from './record.ts';

const ERROR_NAMES = {
  invalid: 'InvalidArguments',
  denied: 'Denied',
  cancelled: 'Cancelled',
  timeout: 'Timeout',
  gone: 'Gone',
} satisfies Partial<Record<Outcome, string>>;

/** The end of a call that got no answer from its tool. */
export function unanswered(outcome: keyof typeof ERROR_NAMES, message: string): CallEnd {
  return { outcome, error: { name: ERROR_NAMES[outcome], message } };
}

export function classify(execution: Execution): CallEnd {
  const { agentError, note } = execution;
  switch (execution.kind) {
    case 'returned': {
      const error = returnedFailure(execution.text ?? '');
      return { outcome: error ? 'error' : 'ok', result: execution.text, error, agentError, note };
    }
    case 'threw':
      return { outcome: 'threw', error: execution.error, agentError, note };
    case 'gone':
      return {
        ...unanswered('gone', note ?? 'The tool went away before it answered.'),
        agentError,
      };
    case 'cancelled':
      return unanswered('cancelled', 'The call was stopped.');
  }
}

function returnedFailure(text: string): ThrownError | undefined {
  // Most results are no failure, and a large one is dear to parse.
  if (!/"(?:isE|e)rror"/.test(text)) return undefined;
  const value = tryParseJson(text);
  if (!isJsonObject(value) || (value.isError !== true && value.status !== 'error'))
    return undefined;
  return {
    name: typeof value.code === 'string' ? value.code : 'ToolError',
    message: failureMessage(value) ?? 'The tool returned a failure.',
  };
}

function failureMessage({ message, content }: JsonObject): string | undefined {
  const texts = Array.isArray(content) ? content.map((part) => ownValue(part, 'text')) : [];
  return [message, ...texts].find((text) => typeof text === 'string');
}
