import { actions, changed, collect, highlight, query } from '../../src/page/markup/index.ts';
import { links } from '../../src/page/markup/links.ts';
import { forms } from '../../src/page/record/forms.ts';

const reader = { actions, changed, collect, forms, highlight, links, query };

declare global {
  /** In the extension's isolated world, where the page cannot see it. */
  var toolscopeMarkup: typeof reader | undefined;
}

globalThis.toolscopeMarkup ??= reader;
