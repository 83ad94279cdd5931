import { FLOOR } from './contenders.ts';
import { rest, until } from './timing.ts';

/** Runs in the benchmark's pages. */
function pageScript() {
  const inputSchema = {
    type: 'object',
    properties: {
      query: { type: 'string', description: 'What to look for' },
      limit: { type: 'integer', minimum: 1, maximum: 50, description: 'The most results' },
    },
  };
  const registrations = [];
  window.register = (index, fields) => {
    registrations[index]?.abort();
    registrations[index] = new AbortController();
    const name = `tool_${String(index).padStart(5, '0')}`;
    const tool = { name, description: `Searches shelf ${index}`, inputSchema, execute() {} };
    return document.modelContext.registerTool({ ...tool, ...fields }, registrations[index]);
  };
  window.registerMany = (count) =>
    Promise.all(Array.from({ length: count }, (_, index) => window.register(index)));
  window.addFrames = (count, src) =>
    Promise.all(
      Array.from({ length: count }, async () => {
        const frame = Object.assign(document.createElement('iframe'), { src });
        await new Promise((resolve) => (document.body.appendChild(frame).onload = resolve));
        await frame.contentWindow.ready;
      }),
    );
}

export const pageHtml = (script = '') =>
  `<!doctype html><title>Bench</title><body><script>(${pageScript.toString()})(); window.ready = ${script || 0}</script>`;

/** Goes to a new page that runs `script`, and waits until the panel lists its tools. */
export async function showPage({ contender, site, page, panel }, script, tools) {
  await page.goto(site.page(pageHtml()));
  if (contender !== FLOOR) await panel.evaluate(until(contender.lists(0)));
  await rest();
  await page.evaluate(script ?? '');
  if (contender !== FLOOR) await panel.evaluate(until(contender.lists(tools)));
}
