import * as v from 'valibot';
import { OUTGOING } from '../../calls/trace/schema.ts';
import {
  KEPT_PLACES,
  type Exchange,
  type PageForm,
  type RecorderEvent,
} from '../../tools/recording.ts';

// The recorder runs among the page's own scripts, which can forge whatever it says.

const text = v.string();
const address = v.pipe(text, v.url());
const flag = v.optional(v.boolean());
const number = v.optional(v.pipe(v.number(), v.finite()));

const CONTROLS = v.array(
  v.object({
    name: text,
    label: text,
    type: text,
    value: v.union([text, v.boolean(), v.array(text)]),
    onValue: v.optional(text),
    isTouched: flag,
    required: flag,
    min: number,
    max: number,
    isWhole: flag,
    minLength: number,
    maxLength: number,
    pattern: v.optional(text),
    choices: v.optional(v.array(v.object({ value: text, label: text }))),
  }),
);

export const KEPT = v.array(
  v.object({
    place: v.picklist(KEPT_PLACES),
    name: text,
    path: v.optional(v.array(text)),
    value: text,
  }),
);

const EXCHANGE: v.GenericSchema<Exchange> = v.object({
  ...OUTGOING.entries,
  method: v.pipe(text, v.regex(/^[A-Z]+$/)),
  url: address,
  body: v.optional(text),
  page: address,
  isMultipart: flag,
  sendsCookiesAbroad: flag,
  controls: v.optional(CONTROLS),
  kept: KEPT,
  trigger: v.optional(v.object({ label: text, form: v.optional(text), agoMs: v.number() })),
  isRoutine: flag,
  held: flag,
});

const FORM: v.GenericSchema<PageForm> = v.object({
  selector: text,
  label: text,
  toolName: v.optional(text),
  controls: CONTROLS,
  request: v.optional(EXCHANGE),
});

export const FORMS = v.array(FORM);

export const RECORDER_EVENT: v.GenericSchema<RecorderEvent> = v.variant('type', [
  v.object({ type: v.literal('request'), id: text, exchange: EXCHANGE }),
  v.object({
    type: v.literal('answer'),
    id: text,
    answer: v.object({ status: number, body: v.optional(text) }),
  }),
  v.object({ type: v.literal('submit'), page: address, form: FORM }),
]);
