import type { Outgoing } from './guarding.ts';

// What the recorder sees of a task. None of it is masked, so it is kept only in memory.

export interface Choice {
  value: string;
  label: string;
}

/** A field of the page. A group of radio buttons or checkboxes is one. */
export interface Control {
  /** Its `name`, which may be empty. */
  name: string;
  label: string;
  /** The `type` of an input, or else `textarea`, `select` or `multiple`. */
  type: string;
  value: string | boolean | string[];
  /** What a single checkbox sends when it is ticked. */
  onValue?: string;
  /** The user typed in it, or chose it. */
  isTouched?: boolean;
  required?: boolean;
  min?: number;
  max?: number;
  isWhole?: boolean;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  choices?: Choice[];
}

export const KEPT_PLACES = [
  'meta',
  'input',
  'cookie',
  'localStorage',
  'sessionStorage',
  'window',
] as const;

/** A value that the page keeps, such as its CSRF token, and where code can read it. */
export interface Kept {
  place: (typeof KEPT_PLACES)[number];
  /** For an element, a selector. */
  name: string;
  /** The way to it, within what is kept there. */
  path?: string[];
  value: string;
}

/** The click or the submission that a request follows. */
export interface Trigger {
  /** The name of its button. */
  label: string;
  /** The selector of its `<form>`. */
  form?: string;
  /** From the user's latest act of any kind. */
  agoMs: number;
}

export interface Answer {
  status?: number;
  body?: string;
}

/** One request, with what the page held when it was sent. */
export interface Exchange extends Outgoing {
  /** The address of the page that sent it. */
  page: string;
  isMultipart?: boolean;
  sendsCookiesAbroad?: boolean;
  /** Absent where the page was not seen, as in a HAR file. */
  controls?: Control[];
  /** Only the values that are in the request. */
  kept: Kept[];
  trigger?: Trigger;
  /** The page sends it again and again by itself. */
  isRoutine?: boolean;
  held?: boolean;
  answer?: Answer;
}

/** A `<form>` as its markup has it. */
export interface PageForm {
  selector: string;
  /** The name of its submit button. */
  label: string;
  toolName?: string;
  controls: Control[];
  /** Absent if its markup names no request, as when a script sends it. */
  request?: Exchange;
}

export type RecorderEvent =
  | { type: 'request'; id: string; exchange: Exchange }
  | { type: 'answer'; id: string; answer: Answer }
  | { type: 'submit'; page: string; form: PageForm };

export interface RecorderOrders {
  /** No write leaves the page. */
  holds: boolean;
  readRequests: readonly string[];
  /** Each answers one request of its shape, in the server's place. */
  replay?: { shape: string; answer: Answer }[];
}
