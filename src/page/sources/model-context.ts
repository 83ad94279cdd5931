import { watchPromisedTools } from '../activity/promised-tools.ts';
import { apply, getOwnPropertyDescriptor } from '../builtins.ts';
import type { Catalog, ToolSourceReader } from '../catalog.ts';
import { isObject } from '../intercept.ts';
import { canList, type ModelContext } from './context-api.ts';
import { ContextTools } from './context-tools.ts';
import { ListedTool } from './listed-tool.ts';
import { LookUps } from './look-ups.ts';
import { observeForms } from './other-form-calls.ts';
import { watchInstall } from './watch-install.ts';
import { watchRegistration } from './watch-registration.ts';

/** The `imperative`, `declarative` and `polyfill` sources: every `modelContext` of the document. */
export function modelContextSource(catalog: Catalog): ToolSourceReader {
  const adopted: ContextTools[] = [];

  const isContext = (object: unknown): boolean => adopted.some((tools) => tools.context === object);

  const adopt = (context: unknown, source: 'imperative' | 'polyfill'): void => {
    if (!isObject(context) || isContext(context)) return;
    const methods = ['registerTool', 'provideContext', 'getTools'];
    if (!methods.some((method) => typeof context[method] === 'function')) return;
    const tools = new ContextTools(catalog, context as ModelContext, source, adopted);
    adopted.push(tools);
    watchRegistration(tools);
  };

  const native = nativeContext();
  catalog.setApi(native ? 'on' : isSecureContext ? 'off' : 'insecure');
  adopt(native, 'imperative');

  const lookUps = new LookUps(() => noteOldApi());
  let isProbeLooking = false;
  const noteOldApi = (): void => {
    const hasPolyfill = adopted.some(({ source }) => source === 'polyfill');
    const sought = lookUps.missedOldApi && !hasPolyfill;
    if (sought === catalog.soughtOldApi) return;
    catalog.soughtOldApi = sought;
    catalog.onChange();
  };

  const adoptPolyfills = (): void => {
    isProbeLooking = true;
    try {
      const own: unknown = document.modelContext;
      adopt(own, 'polyfill');
      // Beside a polyfill on `document`, a getter here is an alias that warns when it is read.
      const alias =
        own && own !== native && getOwnPropertyDescriptor(navigator, 'modelContext')?.get;
      if (!alias) adopt((navigator as { modelContext?: unknown }).modelContext, 'polyfill');
    } finally {
      isProbeLooking = false;
    }
    for (const { context } of adopted) watchPromisedTools(context, catalog.activity);
    noteOldApi();
  };
  watchInstall({
    hasNative: native !== undefined,
    isContext,
    onInstall: adoptPolyfills,
    isPageLooking: () => !isProbeLooking,
    onLookUp: (kind) => lookUps.note(kind),
  });
  observeForms(catalog, native, (name) =>
    adopted.map((tools) => tools.get(name)).find((entry) => entry instanceof ListedTool),
  );

  return {
    async look(thorough) {
      const known = adopted.length;
      adoptPolyfills();
      // With no panel open, the probe misses a polyfill that does not first look whether it is needed.
      if (adopted.slice(known).some(({ context }) => !canList(context))) {
        catalog.setNotice(
          'polyfill',
          'A polyfill that cannot list its tools was installed before Toolscope looked. Reload the page to see them.',
        );
      }
      for (const tools of adopted) await tools.look(thorough);
    },
  };
}

function nativeContext(): EventTarget | undefined {
  const getter = getOwnPropertyDescriptor(Document.prototype, 'modelContext')?.get;
  const builtIn = getter && Function.prototype.toString.call(getter).includes('[native code]');
  return (builtIn && (apply(getter, document, []) as EventTarget)) || undefined;
}
