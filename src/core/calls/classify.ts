import type { Execution } from '../tools/host.ts';
import type { CallEnd, Outcome } from './record.ts';
import { returnedFailure } from './returned-failure.ts';

const ERROR_NAMES = {
  invalid: 'InvalidArguments',
  denied: 'Denied',
  cancelled: 'Cancelled',
  timeout: 'Timeout',
  gone: 'Gone',
} satisfies Partial<Record<Outcome, string>>;

/** The end of a call that was never sent. */
export function notSent(outcome: keyof typeof ERROR_NAMES, message: string): CallEnd {
  return { outcome, sent: false, error: { name: ERROR_NAMES[outcome], message } };
}

/** The end of a call that was sent, and got no answer from its tool. */
export function unanswered(outcome: 'cancelled' | 'timeout' | 'gone', message: string): CallEnd {
  return { ...notSent(outcome, message), sent: true };
}

/** The one judge of how a call ended, for the panel, the CLI, the agent, evals and the bridge. */
export function classify(execution: Execution): CallEnd {
  const { agentError, unsent, unsubmitted, dialogs } = execution;
  const trace = dialogs && { dialogs };
  return { ...outcomeOf(execution), sent: !unsent, unsubmitted, agentError, trace };
}

function outcomeOf(execution: Execution): Omit<CallEnd, 'sent'> {
  const { note } = execution;
  switch (execution.kind) {
    case 'returned': {
      const { caught } = execution;
      const failure = execution.failure ?? returnedFailure(execution.text ?? '');
      const error =
        failure && caught ? { ...failure, stack: caught.stack, cause: caught } : failure;
      return { outcome: error ? 'error' : 'ok', result: execution.text, error, note };
    }
    case 'threw':
      return { outcome: 'threw', error: execution.error, note };
    case 'failed':
      return { outcome: 'error', error: execution.error, note };
    case 'gone':
      return unanswered(
        'gone',
        note ?? 'The tool went away before it answered. It may have acted.',
      );
    case 'cancelled':
      return unanswered(
        'cancelled',
        note ?? 'The call was stopped after it was sent. It may have acted.',
      );
  }
}
