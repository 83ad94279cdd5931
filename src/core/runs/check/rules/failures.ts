import { headingOf } from '../../../calls/error-text.ts';
import { describeProblem } from '../../../base/json/value.ts';
import { wordsOf } from '../../../tools/schema/name-words.ts';
import { withoutQuery } from '../../../base/sites.ts';
import { judgeSent, judgeWrites } from '../../../calls/trace/writes.ts';
import { declaredEffect } from '../../../tools/effect.ts';
import type { ThrownError } from '../../../tools/host.ts';
import { placeText, type FilePlace } from '../../../tools/source-place.ts';
import type { TracedRequest } from '../../../tools/trace.ts';
import {
  exchangeOf,
  failedRequests,
  isNotFound,
  isOwnFailure,
} from '../../../calls/trace/failures.ts';
import { clip } from '../../../base/text.ts';
import type { CallRule } from '../rule.ts';
import { mayBeRefusal, soundsLikeRefusal } from '../../../calls/refusal.ts';

const LONGEST_EVIDENCE = 300;

export const acceptsInvalid: CallRule = {
  id: 'accepts-invalid',
  finds:
    'Input that breaks the schema is stored, shown or taken by the server, or is answered as valid input is.',
  why: 'Chrome does not validate a call against the schema, so whatever a model makes up reaches the handler.',
  fix: 'Validate the input in the handler, and return an error that says what is wrong. `toolscope/kit` does that from the schema.',
  severity: 'error',
  shrinks: true,
  judge({ tool, record, broken, isLikeSuccess, arrivals = [] }) {
    // The tool stopped at its question, or its server refused the input.
    const wasStopped = record.trace?.dialogs ?? record.trace?.requests?.some(isOwnFailure);
    if (!broken || !isLikeSuccess || wasStopped) return undefined;
    const problem = clip(describeProblem(broken.problem), LONGEST_EVIDENCE);
    // A search shows what it was asked for, so the page counts only where a write is declared.
    const proof = arrivals.filter(({ at }) => at !== 'page' || declaredEffect(tool));
    // JSON Schema leaves it to the validator whether a `format` is a rule.
    if (proof.length === 0 || record.effect === 'read' || broken.keyword === 'format') {
      const message = 'It answers input that breaks its schema as it does valid input.';
      return { severity: 'warning', message, evidence: [problem] };
    }
    const evidence = [problem, ...proof.map((arrival) => arrival.evidence)];
    return { severity: 'error', message: 'Input that breaks its schema takes effect.', evidence };
  },
};

export const throws: CallRule = {
  id: 'throws',
  finds: 'The tool throws.',
  why: 'An agent gets a generic error, or the text of a crash, and so cannot correct its call.',
  fix: 'Fix a crash, or narrow the schema. Return a failure that you expect as a result, such as `{status: "error", message}`.',
  severity: 'error',
  shrinks: true,
  judge({ record: { outcome, error, location, trace }, broken }) {
    if (!error) return undefined;
    const input = broken ? 'invalid input' : 'valid input';
    const failures = failureEvidence(failedRequests(trace));
    if (outcome === 'threw') {
      const evidence = [...crashEvidence(error, location), ...failures];
      return isCrash(error) && !broken
        ? {
            severity: 'error',
            message: 'It crashes on valid input.',
            evidence,
            cause: causeOf(error),
          }
        : {
            severity: 'warning',
            message: `It throws on ${input}, so an agent gets only a generic error.`,
            evidence,
            cause: causeOf(error),
          };
    }
    // The kit catches what a handler throws, and keeps it as the cause.
    if (outcome !== 'error' || broken || !error.cause || !isCrash(error.cause)) return undefined;
    return {
      severity: 'error',
      message: 'Its handler crashes on valid input.',
      evidence: [...crashEvidence(error.cause, location), ...failures],
      cause: causeOf(error.cause),
    };
  },
};

export const hiddenFailure: CallRule = {
  id: 'hidden-failure',
  finds:
    'The tool answers as it does on success, although its request was refused or the page threw.',
  why: 'The agent tells the user that something is done, or that there is nothing, when that is not so.',
  fix: 'Await each request, check `response.ok`, and return the failure.',
  severity: 'error',
  shrinks: true,
  judge({ record: { outcome, result, trace, effect }, repeats, isLikeSuccess, isSuccessInDoubt }) {
    if (outcome !== 'ok' || repeats || !(isLikeSuccess ?? !mayBeRefusal(result))) return undefined;
    const failed = failedRequests(trace).filter((request) => !isNotFound(request));
    const thrown =
      trace?.errors?.filter(({ kind, unsure }) => kind === 'uncaught' && !unsure) ?? [];
    if (failed.length === 0) {
      const evidence = thrown.map(({ message }) => clip(message, LONGEST_EVIDENCE));
      const message = 'It reports success although the page threw.';
      return thrown[0] && { severity: 'warning', message, evidence, cause: thrown[0].stack };
    }
    const write = effect === 'read' ? undefined : failed.find(judgeSent);
    const { location } = write ?? failed[0]!;
    // An app that saves in the browser first may send the write again later.
    const isProven =
      write && isLikeSuccess && !isSuccessInDoubt && !judgeWrites({ storage: trace!.storage });
    const seems =
      isLikeSuccess && !isSuccessInDoubt ? 'answers as on success' : 'seems to report success';
    return {
      severity: isProven ? 'error' : 'warning',
      message: `It ${seems} although its ${write ? 'write' : 'request'} failed.`,
      evidence: failureEvidence(failed),
      cause: location && placeText(location),
    };
  },
};

export const registrationRefused: CallRule = {
  id: 'registration-refused',
  finds: 'A call makes the page register a tool, and the browser refuses it.',
  why: 'Agents do not get that tool. If its name is taken, they keep its old handler, and that handler’s old state.',
  fix: 'Abort the signal of the earlier registration before you register a name again, or register it once and read the state when it is called.',
  severity: 'error',
  shrinks: false,
  judge({ tool, record: { trace } }) {
    const [first] = trace?.refusals ?? [];
    if (!first) return undefined;
    return {
      severity: 'error',
      about: first.name,
      message: `Its registration is refused after a call of ${tool.name}.`,
      evidence: trace!.refusals!.map(({ name, reason }) =>
        clip(`${name}: ${reason}`, LONGEST_EVIDENCE),
      ),
    };
  },
};

const ASKS_THE_USER = /\b(?:confirm|approv|wait|asks? the user)/i;
const WAIT_WORDS = ['wait', 'delay', 'timeout', 'duration', 'second', 'ms', 'sleep'];

export const noAnswer: CallRule = {
  id: 'no-answer',
  finds: 'A call never ends.',
  why: 'The agent waits, and cannot know whether the tool has acted.',
  fix: 'Make sure that every path resolves or rejects, and give each request a time limit. If the tool is only slow, raise the limit of the check.',
  severity: 'error',
  shrinks: false,
  judge({ tool, args, record: { outcome, error, unsubmitted } }) {
    if (outcome !== 'timeout' || unsubmitted) return undefined;
    const evidence = [error!.message];
    const wasToldToWait = Object.keys(args).some((name) =>
      wordsOf(name).some((word) => WAIT_WORDS.includes(word)),
    );
    if (!wasToldToWait && !ASKS_THE_USER.test(tool.description)) {
      return { severity: 'error', message: 'A call did not end.', evidence };
    }
    const message = 'A call did not end, though the tool may be waiting on purpose.';
    return { severity: 'warning', message, evidence };
  },
};

/** An error that JavaScript raised, and not one that the tool's author threw on purpose. */
function isCrash({ name, message }: ThrownError): boolean {
  if (!/^(?:Type|Reference|Range|Syntax|URI)Error$/.test(name)) return false;
  const isEngines =
    /^(?:Cannot (?:read|set|destructure|convert|access|use)|Invalid (?:time|array|string|count|regular)|Failed to (?:execute|construct))/;
  return isEngines.test(message) || !soundsLikeRefusal(message);
}

/** The line that threw, and the kind of error. */
function causeOf({ name, stack }: ThrownError): string | undefined {
  const frame = /^\s+at .*:\d+:\d+/m.exec(stack ?? '');
  return frame ? `${name} ${frame[0]}` : undefined;
}

/** A crash's heading, and the line of the app that threw it. */
function crashEvidence(error: ThrownError, location: FilePlace | undefined): string[] {
  const heading = clip(headingOf(error), LONGEST_EVIDENCE);
  return location ? [heading, `Thrown at ${placeText(location)}`] : [heading];
}

/** The requests that failed in a call, each with what it sent and the server's reason. */
export function failureEvidence(requests: readonly TracedRequest[]): string[] {
  const lines = requests.flatMap((request) => {
    const { method, url, status, location, held } = request;
    const end = (status ? `got status ${status}` : 'failed') + (held ? ', on purpose' : '');
    const from = location ? ` (sent at ${placeText(location)})` : '';
    return [`${method} ${withoutQuery(url)} ${end}${from}`, ...(held ? [] : exchangeOf(request))];
  });
  return [...new Set(lines)].map((line) => clip(line, LONGEST_EVIDENCE));
}
