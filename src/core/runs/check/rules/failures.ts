import { headingOf } from '../../../calls/error-text.ts';
import { describeProblem } from '../../../base/json/value.ts';
import { wordsOf } from '../../../tools/schema/name-words.ts';
import { withoutQuery } from '../../../base/sites.ts';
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
import type { CheckRule } from '../rule.ts';
import { mayBeRefusal, soundsLikeRefusal } from '../../../calls/refusal.ts';

const LONGEST_EVIDENCE = 300;

/** A handler that ignores an extra field, or a `format`, does no harm by that alone. */
const LENIENT_KEYWORDS = ['additionalProperties', 'format'];

export const acceptsInvalid: CheckRule = {
  id: 'accepts-invalid',
  finds: 'Input that breaks the schema is answered with success.',
  why: 'Chrome does not validate a call against the schema, so whatever a model makes up reaches the handler.',
  fix: 'Validate the input in the handler, and return an error that says what is wrong. `toolscope/kit` does that from the schema.',
  severity: 'error',
  shrinks: true,
  judge({ record, broken }) {
    if (!broken || record.outcome !== 'ok' || mayBeRefusal(record.result)) return undefined;
    // The tool stopped at its question, or its server refused the input.
    if (record.trace?.dialogs || record.trace?.requests?.some(isOwnFailure)) return undefined;
    const isHarmful = record.effect !== 'read' && !LENIENT_KEYWORDS.includes(broken.keyword);
    return {
      severity: isHarmful ? 'error' : 'warning',
      message: 'It answers with success to input that breaks its schema.',
      evidence: [clip(describeProblem(broken.problem), LONGEST_EVIDENCE)],
    };
  },
};

export const throws: CheckRule = {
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
        ? { severity: 'error', message: 'It crashes on valid input.', evidence }
        : {
            severity: 'warning',
            message: `It throws on ${input}, so an agent gets only a generic error.`,
            evidence,
          };
    }
    // The kit catches what a handler throws, and keeps it as the cause.
    if (outcome !== 'error' || broken || !error.cause || !isCrash(error.cause)) return undefined;
    return {
      severity: 'error',
      message: 'Its handler crashes on valid input.',
      evidence: [...crashEvidence(error.cause, location), ...failures],
    };
  },
};

export const hiddenFailure: CheckRule = {
  id: 'hidden-failure',
  finds: 'The tool reports success although its own request failed or the page threw.',
  why: 'The agent tells the user that something is done, or that there is nothing, when that is not so.',
  fix: 'Await each request, check `response.ok`, and return the failure.',
  severity: 'warning',
  shrinks: true,
  judge({ record: { outcome, result, trace }, repeats }) {
    if (outcome !== 'ok' || repeats || mayBeRefusal(result)) return undefined;
    const failed = failedRequests(trace).filter((request) => !isNotFound(request));
    const thrown =
      trace?.errors?.filter(({ kind, unsure }) => kind === 'uncaught' && !unsure) ?? [];
    const evidence = [
      ...failureEvidence(failed),
      ...thrown.map(({ message }) => clip(message, LONGEST_EVIDENCE)),
    ];
    if (evidence.length === 0) return undefined;
    const cause = failed.length > 0 ? 'its request failed' : 'the page threw';
    return { severity: 'warning', message: `It reports success although ${cause}.`, evidence };
  },
};

export const registrationRefused: CheckRule = {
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

export const noAnswer: CheckRule = {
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

/** A crash's heading, and the line of the app that threw it. */
function crashEvidence(error: ThrownError, location: FilePlace | undefined): string[] {
  const heading = clip(headingOf(error), LONGEST_EVIDENCE);
  return location ? [heading, `Thrown at ${placeText(location)}`] : [heading];
}

/** The requests that failed in a call, each with what it sent and the server's reason. */
export function failureEvidence(requests: readonly TracedRequest[]): string[] {
  const lines = requests.flatMap((request) => {
    const { method, url, status, location } = request;
    const end = status ? `got status ${status}` : 'failed';
    const from = location ? ` (sent at ${placeText(location)})` : '';
    return [`${method} ${withoutQuery(url)} ${end}${from}`, ...exchangeOf(request)];
  });
  return [...new Set(lines)].map((line) => clip(line, LONGEST_EVIDENCE));
}
