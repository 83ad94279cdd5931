import { renderToStaticMarkup } from 'react-dom/server';
import { createStore } from 'zustand';
import { matchesPattern } from '../../../src/core/tools/schema/pattern.ts';
import { Fields } from '../../../src/ui/features/form/fields/Fields.tsx';

export const formOf = (root) => ({
  root,
  test: matchesPattern,
});

/** The markup of a schema's form, holding an entry. */
export function render(root, entry) {
  return renderToStaticMarkup(
    <Fields
      tool={{ inputSchema: root }}
      declareNotSecret={() => {}}
      form={formOf(root)}
      problems={createStore(() => [])}
      entry={entry}
      onChange={() => {}}
    />,
  );
}

/** The kind of each field's control, the whole form's first. */
export const controlsIn = (markup) =>
  [...markup.matchAll(/data-control="(\w+)"/g)].map(([, kind]) => kind);

export const namesIn = (markup) => [...markup.matchAll(/ name="([^"]*)"/g)].map(([, name]) => name);
