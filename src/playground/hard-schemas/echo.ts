import { byId, element } from '../shared/dom.ts';
import { registerTool } from '../shared/webmcp.ts';
import { HOSTILE } from './hostile.ts';
import { STRUCTURES } from './structures.ts';
import { VALUES } from './values.ts';

for (const [name, { description, ...schema }] of Object.entries({
  ...VALUES,
  ...STRUCTURES,
  ...HOSTILE,
})) {
  registerTool({
    name,
    description,
    inputSchema: { type: 'object', ...schema },
    annotations: { readOnlyHint: true },
    execute(input: unknown) {
      byId('received').textContent = `${name}(${JSON.stringify(input, null, 2)})`;
      return { received: input };
    },
  });
  const about = element('p', { className: 'quiet' }, description);
  byId('tools').append(element('li', {}, element('div', {}, element('code', {}, name), about)));
}
