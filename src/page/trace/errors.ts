import { headingOf } from '../../core/calls/error-text.ts';
import { describeThrown, linesWithoutProbe, sketch } from '../../core/calls/thrown.ts';
import { LIMITS } from '../../core/base/limits.ts';
import type { TracedError } from '../../core/tools/trace.ts';
import { clip } from '../../core/base/text.ts';
import type { Owner } from './traced-call.ts';
import type { Tracer } from './tracer.ts';

type Described = Pick<TracedError, 'message' | 'stack'>;

export function traceError(
  tracer: Tracer,
  kind: TracedError['kind'],
  describe: () => Described,
  owner?: Owner,
): void {
  tracer.report((call, unsure) => {
    const { message, stack } = describe();
    const error = {
      kind,
      message: clip(message, LIMITS.traceText),
      stack: stack ? clip(stack, 4 * LIMITS.traceText) : undefined,
      unsure,
    };
    call.add({ kind: 'error', error });
  }, owner);
}

export function describeUncaught(thrown: unknown): Described {
  const error = describeThrown(thrown);
  return { message: headingOf(error), stack: error.stack };
}

export function watchConsole(tracer: Tracer): void {
  tracer.intercept(console, 'error', (args, proceed) => {
    const here = new Error();
    traceError(tracer, 'console', () => {
      const logged = args.find((each) => each instanceof Error);
      const frames = (): string => linesWithoutProbe(String(here.stack)).slice(1).join('\n');
      return {
        message: consoleText(args),
        stack: logged ? describeThrown(logged).stack : frames(),
      };
    });
    return proceed(...args);
  });
}

/** The line that the console shows, with `%s` and its like filled in. */
function consoleText([first, ...rest]: unknown[]): string {
  const show = (value: unknown): string =>
    value instanceof Error ? describeUncaught(value).message : sketch(value);
  const fill = (mark: string): string => {
    if (rest.length === 0) return mark;
    const value = rest.shift();
    return mark === '%c' ? '' : show(value);
  };
  const start = typeof first === 'string' ? first.replace(/%[sdifoOc]/g, fill) : show(first);
  return [start, ...rest.map(show)].join(' ');
}
