import { apply, getOwnPropertyDescriptor } from '../builtins.ts';
import type { Catalog, Source } from '../catalog.ts';
import { isObject } from '../intercept.ts';
import type { ModelContext } from './context-api.ts';
import { ContextTools } from './context-tools.ts';
import { observeForms } from './form-calls.ts';
import { ListedTool } from './listed-tool.ts';
import { watchInstall } from './watch-install.ts';
import { watchRegistration } from './watch-registration.ts';

/** The `imperative`, `declarative` and `polyfill` sources: every `modelContext` of the document. */
export function modelContextSource(catalog: Catalog): Source {
  const adopted: ContextTools[] = [];

  const adopt = (context: unknown, source: 'imperative' | 'polyfill'): void => {
    if (!isObject(context) || adopted.some((tools) => tools.context === context)) return;
    const methods = ['registerTool', 'provideContext', 'getTools'];
    if (!methods.some((method) => typeof context[method] === 'function')) return;
    const tools = new ContextTools(catalog, context as ModelContext, source, adopted);
    adopted.push(tools);
    watchRegistration(tools);
  };

  const native = nativeContext();
  catalog.setApi(native ? 'on' : isSecureContext ? 'off' : 'insecure');
  adopt(native, 'imperative');

  const adoptPolyfills = (): void => {
    const own = (document as { modelContext?: unknown }).modelContext;
    adopt(own, 'polyfill');
    // Beside a polyfill on `document`, a getter here is an alias that warns when it is read.
    const alias = own && own !== native && getOwnPropertyDescriptor(navigator, 'modelContext')?.get;
    if (!alias) adopt((navigator as { modelContext?: unknown }).modelContext, 'polyfill');
  };
  watchInstall(adoptPolyfills, { hasNative: native !== undefined });
  observeForms(catalog, (name) =>
    adopted.map((tools) => tools.get(name)).find((entry) => entry instanceof ListedTool),
  );

  return {
    async look() {
      adoptPolyfills();
      // Only the browser can be relied on to tell of its changes.
      for (const tools of adopted) await tools.read({ changed: tools.source === 'polyfill' });
    },
  };
}

function nativeContext(): unknown {
  const getter = getOwnPropertyDescriptor(Document.prototype, 'modelContext')?.get;
  const builtIn = getter && Function.prototype.toString.call(getter).includes('[native code]');
  return (builtIn && apply(getter, document, [])) || undefined;
}
