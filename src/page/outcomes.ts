import { withinResultLimit } from '../core/calls/returned-failure.ts';
import { describeThrown, linesWithoutProbe, sketch } from '../core/calls/thrown.ts';
import { LIMITS } from '../core/base/limits.ts';
import type { Execution } from '../core/tools/host.ts';
import { placeInFrame } from '../core/tools/source-place.ts';
import type { Tool } from '../core/tools/tool.ts';
import { clip } from '../core/base/text.ts';
import { captureStack, stringify, textOf, type Stack } from './builtins.ts';
import { isObject } from './intercept.ts';

export const REMOVED: Execution = {
  kind: 'gone',
  unsent: true,
  note: 'The tool was removed just before the call, and was not called.',
};

export const MOVED: Execution = {
  kind: 'gone',
  unsent: true,
  note: 'The page went to another route just before the call, so the tool was not called.',
};

export function errorLine(thrown: unknown): string {
  const { name, message } = describeThrown(thrown);
  return clip(`${name}: ${message}`);
}

/** Each `url:line:column` of the page's code in a stack, from the top. */
export function placesOf(holder: Stack): string[] {
  return linesWithoutProbe(clip(textOf(holder))).flatMap((frame) => placeInFrame(frame) ?? []);
}

/** The frames of the page's own code that are on the stack now, or that await it. */
export function pageStack(): string {
  // The probe's own frames are at the top, and count against the limit.
  const frames = linesWithoutProbe(textOf(captureStack(2 * LIMITS.stackFrames)));
  return clip(frames.filter(placeInFrame).join('\n'), 4 * LIMITS.traceText);
}

type Registered = Pick<Tool, 'registeredAt' | 'registeredBy'>;

/** Tools that one loop registers all have the same stack. */
let last: { stack?: string; registered: Registered } = { registered: {} };

/** Where a tool was registered, from a stack that was taken then. */
export function registeredIn(holder: Stack): Registered {
  const stack = textOf(holder);
  if (stack !== last.stack) {
    const [registeredAt, ...callers] = new Set(placesOf({ stack }).slice(0, LIMITS.stackFrames));
    const registeredBy = callers.length > 0 ? callers : undefined;
    last = { stack, registered: { registeredAt, registeredBy } };
  }
  return last.registered;
}

export function threw(thrown: unknown): Execution {
  return { kind: 'threw', error: describeThrown(thrown) };
}

/** The end of a call in which nothing threw, and yet there is no result. */
export function failed(name: string, message: string, more: Partial<Execution> = {}): Execution {
  return { ...more, kind: 'failed', error: { name, message: clip(message) } };
}

/** The browser refused a call before it reached the tool. */
export function refusedByBrowser(error: unknown): Execution {
  const reason =
    window.origin === 'null'
      ? 'Its frame has no origin of its own, as in an iframe whose sandbox lacks allow-same-origin.'
      : describeThrown(error).message;
  const message = `The browser refused the call, so the tool did not run. ${reason}`;
  return failed('Refused', message, { unsent: true, agentError: errorLine(error) });
}

/** A returned value as the text that the browser makes of it. */
export function returned(value: unknown): Execution {
  try {
    const isJson = isObject(value) || typeof value === 'function';
    return withinResultLimit(isJson ? `${stringify(value)}` : String(value));
  } catch (error) {
    const message = `The tool ran, but its result cannot be written as JSON. ${describeThrown(error).message}`;
    return failed('InvalidResult', message, { note: `It returned: ${clip(sketch(value), 2000)}` });
  }
}
