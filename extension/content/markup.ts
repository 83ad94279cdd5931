import { actions, changed, collect, highlight } from '../../src/page/markup/index.ts';

const reader = { actions, changed, collect, highlight };

declare global {
  /** In the extension's isolated world, where the page cannot see it. */
  var toolscopeMarkup: typeof reader | undefined;
}

globalThis.toolscopeMarkup ??= reader;
