import {
  inputRequired,
  inputResponse,
  type InputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { stringify } from 'safe-stable-stringify';
import { framesOf } from '../../../core/calls/page-change.ts';
import type { Proposal } from '../../../core/calls/gate.ts';
import { effectSentence, placeOf, warningsOf } from '../../../core/agent/describe-proposal.ts';
import { visibleJson } from '../../../core/agent/visible-json.ts';
import type { CallRecord } from '../../../core/calls/record.ts';
import type { Json } from '../../../core/base/json/value.ts';
import { maskRecord } from '../../../core/calls/mask-record.ts';
import type { Frame } from '../../../core/tools/host.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { masker } from '../../masker.ts';
import { plainLine } from '../../output.ts';

const DENIED = 'The user denied this call.';
const OPEN_QUESTIONS = 100;
const PREVIEW_CHARACTERS = 2000;
const PREVIEW_FIRST = {
  type: 'boolean',
  title: 'Preview first',
  description: 'Sends it as a dry run, and asks again with the result.',
  default: false,
} as const;

interface Round {
  /** After a question, those that it showed: a key that we filled in is among them. */
  args: Json;
  /** `true` or a string is the user's verdict. Anything else is the question to send. */
  judge: (proposal: Proposal) => Promise<true | string | InputRequiredResult>;
}

/**
 * Puts calls to the client's user. A question ends its request, and the answer comes with a repeat
 * of it (for a client of before 2026, the SDK makes that repeat). So an answer counts only once,
 * and only for the very call that was shown, on the page that was shown.
 */
export class Questions {
  /** By token: the request that each open question is about, and the arguments that it showed. */
  readonly #open = new Map<string, { subject: string; shown: Json }>();

  forRequest(tool: Tool, args: Json, frames: readonly Frame[], context: ServerContext): Round {
    const page = framesOf(frames, tool).map(({ url }) => url);
    const subject = stringify([page, tool.frameId, tool.id, args]);
    const { shown, answer } = this.#take(subject, context);

    return {
      args: shown ?? args,
      judge: async (proposal) => {
        if (answer.kind !== 'elicit') return this.#ask(subject, proposal);
        if (answer.action !== 'accept') return DENIED;
        if (shown === undefined) return this.#ask(subject, proposal);
        if (answer.content?.previewFirst !== true || !proposal.preview) return true;
        return this.#ask(subject, proposal, await proposal.preview());
      },
    };
  }

  /** A plain question, about something other than one call. The verdict is as for `judge`. */
  confirm(
    about: unknown,
    message: string,
    context: ServerContext,
  ): true | string | InputRequiredResult {
    const subject = JSON.stringify({ about });
    const { shown, answer } = this.#take(subject, context);
    if (answer.kind === 'elicit' && answer.action !== 'accept') return DENIED;
    return (answer.kind === 'elicit' && shown === true) || this.#put(subject, true, message);
  }

  /** Closes the question that a request answers. `shown` is absent if that had another subject. */
  #take(
    subject: string,
    { mcpReq }: ServerContext,
  ): { shown?: Json; answer: ReturnType<typeof inputResponse> } {
    const token = mcpReq.requestState<string>() ?? '';
    const question = this.#open.get(token);
    this.#open.delete(token);
    const shown = question?.subject === subject ? question.shown : undefined;
    return { shown, answer: inputResponse(mcpReq.inputResponses, 'approval') };
  }

  #ask(subject: string, proposal: Proposal, preview?: CallRecord): InputRequiredResult {
    const offersPreview = proposal.preview !== undefined && !preview;
    return this.#put(subject, proposal.call.args, wordingOf(proposal, preview), offersPreview);
  }

  #put(subject: string, shown: Json, message: string, offersPreview = false): InputRequiredResult {
    const token = crypto.randomUUID();
    this.#open.set(token, { subject, shown });
    if (this.#open.size > OPEN_QUESTIONS) this.#open.delete(this.#open.keys().next().value!);
    const approval = inputRequired.elicit({
      message,
      requestedSchema: {
        type: 'object',
        properties: offersPreview ? { previewFirst: PREVIEW_FIRST } : {},
      },
    });
    return inputRequired({ inputRequests: { approval }, requestState: token });
  }
}

function wordingOf(proposal: Proposal, preview?: CallRecord): string {
  const { tool, call } = proposal;
  const scope = masker.scope();
  const lines = [
    `Run ${call.tool} on ${placeOf(proposal)}? ${effectSentence(proposal)}`,
    ...warningsOf(proposal),
  ].map((line) => plainLine(scope.text(line)));
  lines.push(`Arguments: ${visibleJson(scope.arguments(tool, call.args))}`);
  if (preview) {
    const { outcome, result, error } = maskRecord(scope, tool, preview).record;
    const previewed = (result ?? error?.message ?? '').slice(0, PREVIEW_CHARACTERS);
    lines.push(`Dry run (${outcome}): ${plainLine(previewed)}`);
  }
  return lines.join('\n\n');
}
