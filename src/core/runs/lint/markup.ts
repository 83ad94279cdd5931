import type { Gap } from '../../tools/gaps.ts';
import { count, duration } from '../../base/text.ts';

/** The limit for one frame. Each element's accessible name is computed on the page's own thread. */
export const MOST_ELEMENTS = 5000;

export const READ_LIMIT_MS = 10_000;

/** An element that agents are meant to use, or that only a mouse can. Plain data from the page. */
export interface MarkupElement {
  /** Stays the same for as long as the element lives. */
  key: number;
  /** A CSS selector, with ` >>> ` at each shadow root. */
  selector: string;
  tag: string;
  /** Its `data-agent-action`. */
  action?: string;
  /** The `toolname` of the form that it is a control of. */
  formTool?: string;
  /** The key of that form. */
  formKey?: number;
  /** Present on a control of that form which must not be left empty. */
  required?: { name: string; blocksSubmit: boolean };
  /** Present on an element that has any attribute of a declarative tool. */
  declares?: ToolAttributes;
  submits: boolean;
  hasOnclick: boolean;
  /** The browser makes a control of it: a button, a link with `href`, a form field. */
  native: boolean;
  role?: string;
  focusable: boolean;
  named: boolean;
  /** Its `aria-describedby` leads to some text. */
  described: boolean;
}

export interface ToolAttributes {
  name?: string;
  description?: string;
  autoSubmit?: string;
  hasSubmitButton: boolean;
}

/** What src/page/markup collects in one frame. */
export interface Markup {
  elements: MarkupElement[];
  actions: string[];
  /** How many elements were past the limit. */
  leftOut: number;
  /** The contents of its `<meta http-equiv="origin-trial">` tags. */
  trialTokens?: string[];
  scriptOrigins?: string[];
  /** It shows a password field, or a button or a link to sign in. */
  offersSignIn?: boolean;
}

/** One frame's markup, or why it could not be read. It has neither while it is being read. */
export interface MarkupReading {
  markup?: Markup;
  failure?: string;
}

/** The `data-agent-action` values of all frames, as a contract lists them. */
export function mergeActions(lists: string[][]): string[] {
  return [...new Set(lists.flat())].sort();
}

export function markupGaps(reading: MarkupReading | undefined, url: string): Gap[] {
  const { markup, failure } = reading ?? {};
  if (failure) return [{ message: `The markup of ${url} could not be read. ${failure}` }];
  if (!markup?.leftOut) return [];
  const limit = `The limit is ${count(MOST_ELEMENTS, 'element')} in a frame.`;
  return [{ message: `Lint skipped ${count(markup.leftOut, 'element')} of ${url}. ${limit}` }];
}

/** A page that is stuck in a loop would never answer. */
export function withinReadLimit<T>(
  reading: Promise<T>,
  limitMs: number = READ_LIMIT_MS,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const cause = `The page did not answer in ${duration(limitMs)}. It may be stuck in a loop.`;
    const timer = setTimeout(() => reject(new Error(cause)), limitMs);
    reading.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export interface ElementQuery {
  selector: string;
  attribute?: string;
}

/** How many elements match a query, and the text and the attribute of the first. */
export interface ElementsSeen {
  count: number;
  text: string | null;
  attribute: string | null;
}
