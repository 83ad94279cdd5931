import { groupBy } from '../../../base/group-by.ts';
import type { Tool } from '../../../tools/tool.ts';
import { reportElements } from '../elements.ts';
import { formsOf } from '../forms.ts';
import { toolsOf } from '../page.ts';
import type { Rule } from '../rule.ts';
import { quote } from '../../../secrets/quote.ts';

export const nameDuplicate: Rule = {
  id: 'name-duplicate',
  recommended: 'warning',
  strict: 'error',
  finds:
    'One name in two frames or sources, or twice in a file. Also a form whose `toolname` is taken.',
  why: 'A model calls a tool by its name, so it cannot choose between them. The browser ignores a form whose name is taken.',
  fix: 'Rename one of the tools, or register it once.',
  checkPage(page, report) {
    for (const [name, tools] of groupBy(toolsOf(page), (tool) => tool.name)) {
      if (tools.length < 2) continue;
      const message = `${tools.length} tools are named ${quote(name)}${placesOf(tools)}.`;
      report({ tool: name, path: '/name', message });
    }
    reportElements(page, report, ({ key, tag, declares }, frame) => {
      const { tools, registered } = formsOf(frame);
      const source = tag === 'form' && declares?.name && tools.get(declares.name)?.source;
      if (registered.has(key) || (source !== 'declarative' && source !== 'imperative'))
        return undefined;
      return `Not a tool, as ${source === 'declarative' ? 'another form' : "a script's tool"} has its name`;
    });
  },
};

function placesOf(tools: Tool[]): string {
  const distinct = (field: keyof Tool): string[] => [
    ...new Set(tools.map((tool) => tool[field] as string)),
  ];
  if (distinct('origin').length > 1) return `, at ${distinct('origin').join(' and ')}`;
  if (distinct('frameId').length > 1) return `, in ${distinct('frameId').length} frames`;
  return distinct('source').length > 1 ? `: ${distinct('source').join(' and ')}` : '';
}
