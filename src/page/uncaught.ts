import { LIMITS } from '../core/base/limits.ts';
import { withoutQuery } from '../core/base/sites.ts';
import { FAILED_SCRIPT } from '../core/tools/why-no-tools.ts';
import { clip } from '../core/base/text.ts';
import type { Catalog } from './catalog.ts';
import { errorLine, placesOf } from './outcomes.ts';
import { describeUncaught, traceError } from './trace/errors.ts';

/** Keeps the page's first uncaught errors, which often explain why it has no tools, and traces all. */
export function watchUncaught(catalog: Catalog, signal: AbortSignal): void {
  const { tracer } = catalog;
  const note = (describe: () => string): void => {
    const { errors } = catalog;
    if (errors.size >= LIMITS.pageErrors) return;
    const error = clip(describe(), 500);
    // A repeat is not reported. If the report itself had thrown it, the page would loop for good.
    if (errors.has(error)) return;
    errors.add(error);
    catalog.onChange();
  };
  const at = (place: string | undefined): string => (place ? ` at ${place}` : '');

  const onError = (event: Event): void => {
    if (event.target instanceof HTMLScriptElement) {
      const { src } = event.target;
      note(
        () => `${FAILED_SCRIPT} ${withoutQuery(src) || 'a module that an inline script imports'}`,
      );
    } else if (event instanceof ErrorEvent) {
      const { message, filename, lineno, colno } = event;
      note(() => message + at(filename && `${withoutQuery(filename)}:${lineno}:${colno}`));
      traceError(tracer, 'uncaught', () =>
        event.error == null ? { message } : describeUncaught(event.error),
      );
    }
  };
  const onRejection = ({ reason }: PromiseRejectionEvent): void => {
    note(
      () => `Uncaught (in promise) ${errorLine(reason)}${at(placesOf(Object(reason) as Error)[0])}`,
    );
    traceError(tracer, 'uncaught', () => describeUncaught(reason), tracer.ofRejection());
  };
  window.addEventListener('error', onError, { capture: true, signal });
  window.addEventListener('unhandledrejection', onRejection, { signal });
}
