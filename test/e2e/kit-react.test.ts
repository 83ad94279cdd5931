// The built hook, in a React app on a real Vite dev server.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import react from '@vitejs/plugin-react';
import { createServer } from 'vite';
import { expect, onTestFinished } from 'vitest';
import { test } from './support/engine.ts';
import { codeOfDraft } from '../../src/core/runs/suggest/code/modules.ts';
import { draftRequests } from '../../src/core/runs/suggest/draft-task.ts';
import { kitApp } from './support/kit-app.ts';

const MAIN = `
import { StrictMode, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Counter } from './Counter.jsx';

function App() {
  const [isOpen, setOpen] = useState(true);
  return isOpen ? <Counter leave={() => setOpen(false)} /> : <button onClick={() => setOpen(true)}>Open</button>;
}
createRoot(document.querySelector('main')).render(<StrictMode><App /></StrictMode>);`;

const counter = ({ step = 'by', field = 'z.number().default(1)' } = {}) => `
import { useState } from 'react';
import { useTool } from 'toolscope/kit/react';
import { z } from 'zod';

export function Counter({ leave }) {
  const [count, setCount] = useState(0);
  const description = 'A tool made for a test';
  useTool({
    name: 'add',
    description,
    inputSchema: z.object({ by: ${field} }),
    handler({ by }) {
      setCount(count + ${step});
      return count + ${step};
    },
  });
  useTool({ name: 'crash', description, handler: () => count.missing.length }, { enabled: count > 0 });
  useTool({
    name: 'leave',
    description,
    async handler() {
      leave();
      await new Promise((resolve) => (window.finishLeaving = resolve));
      return 'left';
    },
  });
  return <output title=${JSON.stringify(step)}>{count}</output>;
}`;

const lineOf = (text) =>
  counter()
    .split('\n')
    .findIndex((line) => line.includes(text)) + 1;

async function startApp(others = {}, proxy = {}) {
  const files = {
    'index.html': '<main></main><script type="module" src="/main.jsx"></script>',
    'main.jsx': MAIN,
    'Counter.jsx': counter(),
    ...others,
  };
  const root = kitApp(files, ['react', 'react-dom', 'zod']);
  const server = await createServer({
    root,
    configFile: false,
    logLevel: 'silent',
    plugins: [react()],
    // Found later, a dependency would reload the page.
    optimizeDeps: { include: ['react-dom/client', 'zod', 'toolscope/kit/react'] },
    server: { host: '127.0.0.1', port: 0, proxy },
  });
  onTestFinished(() => server.close());
  await server.listen();
  return {
    url: server.resolvedUrls.local[0],
    edit: (change) => writeFileSync(join(root, 'Counter.jsx'), counter(change)),
  };
}

test('useTool follows its component under StrictMode and hot reload', async ({ open }) => {
  const { url, edit } = await startApp();
  const { page, session, host, tools, names } = await open(url);
  const add = async (input) => (await session.call('add', input)).result.data;
  const idOfAdd = () => tools().find(({ name }) => name === 'add').id;
  await expect.poll(names).toEqual(['add', 'leave']);

  const id = idOfAdd();
  expect([await add({}), await add({ by: 2 }), await add({})]).toEqual([1, 3, 4]);
  expect([idOfAdd(), names()]).toEqual([id, ['add', 'crash', 'leave']]);

  // The count lives on, so the page was not reloaded.
  edit({ step: 'by * 10' });
  await page.getByTitle('by * 10').waitFor();
  await session.settled();
  expect(await add({})).toBe(14);

  const crashed = await session.call('crash');
  expect(crashed).toMatchObject({
    result: { code: 'handler_failed' },
    error: { cause: { name: 'TypeError' } },
    location: { file: expect.stringContaining('Counter.jsx'), line: lineOf('count.missing') },
  });

  const thrown = page.waitForEvent('pageerror');
  edit({ field: 'z.date()' });
  expect((await thrown).message).toContain('Date cannot be represented');
  await expect.poll(names).toEqual(['crash', 'leave']);
  edit({ field: 'z.number().default(100)' });
  await expect.poll(names).toEqual(['add', 'crash', 'leave']);
  await session.settled();
  expect(await add({})).toBe(114);

  const leaving = session.call('leave');
  await expect.poll(names).toEqual([]);
  await page.evaluate(() => window.finishLeaving());
  expect(await leaving).toMatchObject({ outcome: 'ok', result: { data: 'left' } });
  await page.getByRole('button').click();
  await expect.poll(names).toEqual(['add', 'leave']);
  expect(host.frames()[0].refusals).toEqual([]);
});

test("a draft's hook does its task in a component", async ({ open, site }) => {
  const got = [];
  site.route('/api/notes', async (request, response) => {
    got.push(await text(request));
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"id":2}');
  });
  const exchange = {
    kind: 'fetch',
    method: 'POST',
    url: `${site.origin}/api/notes`,
    page: site.origin,
    headers: { 'content-type': 'application/json' },
    body: '{"text":"Milk"}',
    controls: [{ name: 'text', label: 'Text', type: 'text', value: 'Milk', isTouched: true }],
    kept: [],
  };
  const { draft } = draftRequests([exchange], [exchange]);
  const main = `import { createRoot } from 'react-dom/client';
import { useCreateNoteTool } from './draft.js';
const Notes = () => void useCreateNoteTool();
createRoot(document.querySelector('main')).render(<Notes />);`;
  const files = { 'main.jsx': main, 'draft.js': codeOfDraft(draft, 'react') };
  const { session, names } = await open((await startApp(files, { '/api': site.origin })).url);
  await expect.poll(names).toEqual(['create_note']);
  expect((await session.call('create_note', { text: 'Tea' })).result.data).toEqual({
    answer: { id: 2 },
  });
  expect(got).toEqual(['{"text":"Tea"}']);
});
