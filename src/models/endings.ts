import { ModelError } from '../core/agent/model.ts';

/** The ways in which a reply can be unusable although its request was accepted. */
export const unusable = {
  empty: (): ModelError =>
    new ModelError('unusable', 'The model sent an empty reply. Try again, or reword the request.'),
  tooLong: (reason: string): ModelError =>
    new ModelError(
      'unusable',
      `The reply was cut at the model's token limit (${reason}). Ask for less at a time.`,
    ),
  malformedCall: (reason: string): ModelError =>
    new ModelError(
      'unusable',
      `The model wrote a tool call that its provider could not use (${reason}). Try again; if it recurs, simplify the tool's schema.`,
    ),
  brokenOff: (reason: string): ModelError =>
    new ModelError('unusable', `The provider broke off the reply (${reason}). Try again.`),
  withheld: (reason: string): ModelError =>
    new ModelError('unusable', `The provider withheld the reply (${reason}). Reword the request.`),
  blocked: (reason: string): ModelError =>
    new ModelError('unusable', `The provider blocked the request (${reason}). Reword it.`),
};
