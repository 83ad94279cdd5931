import { InputError } from '../../base/errors.ts';
import { tryParseJson } from '../../base/json/try-parse.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { methodOf } from '../../calls/guard/outgoing.ts';
import type { Control, Exchange, PageForm, RecorderEvent } from '../../tools/recording.ts';
import type { Draft } from './draft.ts';
import { wordingOf } from './naming.ts';
import { Parameters, schemaOfControl } from './parameters.ts';
import { isWrite, leavesOf, shapeOfRequest } from './request.ts';
import { Steps } from './steps.ts';
import { taskIn } from './task.ts';

/** A draft, and what it was made from. Only the draft may be shown or saved as it is. */
export interface DraftedTask {
  draft: Draft;
  /** The arguments that repeat the task. */
  recorded: JsonObject;
  /** The UI's requests, one for each step. */
  requests: Exchange[];
  /** The address of the page on which it was done. */
  page: string;
}

/** The requests of a recording, each with its answer. */
export function exchangesIn(events: readonly RecorderEvent[]): Exchange[] {
  const byId = new Map<string, Exchange>();
  for (const event of events) {
    if (event.type === 'request') byId.set(event.id, { ...event.exchange });
    else if (event.type === 'answer' && byId.has(event.id))
      byId.get(event.id)!.answer = event.answer;
  }
  return [...byId.values()];
}

/** Drafts one tool for all that the user did. Throws, with the reason, if there is none to draft. */
export function draftRecording(
  events: readonly RecorderEvent[],
  readRequests: readonly string[] = [],
): DraftedTask {
  const exchanges = exchangesIn(events);
  const task = taskIn(exchanges, readRequests);
  if (task.length > 0) return draftRequests(exchanges, task, readRequests);
  const submitted = events.findLast((event) => event.type === 'submit');
  if (submitted && !hasPassword(submitted.form)) return draftForm(submitted.form, submitted.page);
  throw new InputError(
    'No request followed what you did, and no form was submitted. If the task stays in the page, write a tool that calls the app’s own function for it.',
  );
}

export function hasPassword({ controls }: PageForm): boolean {
  return controls.some(({ type }) => type === 'password');
}

/** `task` is among `all`, whose earlier answers may have given it a value. */
export function draftRequests(
  all: readonly Exchange[],
  task: readonly Exchange[],
  readRequests: readonly string[] = [],
): DraftedTask {
  const { list: steps, sources, parameters, notes, tied } = new Steps(all, task);
  const writes = task.filter((each) => isWrite(each, readRequests));
  const deletes = (each: Exchange): boolean =>
    methodOf(each) === 'DELETE' || /\b(?:delete|destroy)/i.test(shapeOfRequest(each));
  const effect = writes.some(deletes) ? 'irreversible' : writes.length > 0 ? 'write' : 'read';
  const main = task.find(({ trigger }) => trigger?.form) ?? task[0]!;
  const { trigger, controls = [], answer } = main;
  for (const { name, label, isTouched, value, type } of task.at(-1)!.controls ?? []) {
    if (isTouched && value !== '' && type !== 'file' && !tied.has(`${name} ${label}`))
      notes.add(
        `What you put into “${label || name}” was not found in a request, so it is no parameter.`,
      );
  }
  if (task.length > 1 && task.some(({ held }) => held))
    notes.add(
      'Its writes were held, so an id that the server would have given could not be passed on.',
    );
  const draft: Draft = {
    ...wordingOf(trigger?.label ?? '', main, effect, parameters.list),
    effect,
    returnsUsersText: effect === 'read' && mayHoldText(answer?.body),
    parameters: parameters.list,
    steps,
    form:
      trigger?.form === undefined
        ? undefined
        : { selector: trigger.form, controls: fieldsIn(controls) },
    notes: [...notes],
  };
  return { draft, recorded: parameters.recorded, requests: sources, page: main.page };
}

/** A form that sends no request can still be a tool, by its attributes. */
export function draftForm({ selector, label, controls }: PageForm, page: string): DraftedTask {
  const parameters = new Parameters();
  const recorded: JsonObject = {};
  for (const control of controls.filter(({ name, type }) => name && type !== 'hidden')) {
    const { name, value, required = false } = control;
    const schema = schemaOfControl(control, name, value, required);
    parameters.add(name, name, undefined, { schema, required, control: name });
    if (value !== '') recorded[name] = /number|integer/.test(schema.type) ? Number(value) : value;
  }
  const draft: Draft = {
    ...wordingOf(label, undefined, 'write', parameters.list),
    effect: 'write',
    returnsUsersText: false,
    parameters: parameters.list,
    steps: [],
    form: { selector, controls: fieldsIn(controls) },
    notes: ['The form sent no request, so the draft makes the form itself a tool.'],
  };
  return { draft, recorded, requests: [], page };
}

function fieldsIn(controls: readonly Control[]): NonNullable<Draft['form']>['controls'] {
  return controls
    .filter(({ type }) => type !== 'hidden')
    .map(({ name, label }) => ({ name, label }));
}

/** An answer that is empty, or that was not read, may hold text another time. */
function mayHoldText(body = ''): boolean {
  const leaves = leavesOf(tryParseJson(body));
  return leaves.length === 0 || leaves.some(({ value }) => typeof value === 'string');
}
