import { expect, onTestFinished } from 'vitest';
import { MASK } from '../../src/core/secrets/masked.ts';
import { startHelpdesk } from '../apps/helpdesk/server.ts';
import { test } from './support/engine.ts';
import { ADD } from './support/site.ts';

const pageOf = (html, script) => `<!doctype html><style>.off { display: none }</style>${html}
  <script>${ADD}
  const $ = (selector) => document.querySelector(selector);
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const write = (name, execute) =>
    document.modelContext.registerTool({ name, description: 'A write', sideEffect: 'write', execute });
  ${script}</script>`;

const LIST = '<ul><li>Tea</li><li class="off">Hidden</li></ul><p>Total: <!-- -->1</p>';

test.for([
  [
    'a new row',
    `$('ul').insertAdjacentHTML('beforeend', '<li>Milk <b>2</b></li>')`,
    ['Milk', '2'],
    [],
  ],
  ['a row that goes', `$('li').remove()`, [], ['Tea']],
  ['a list that is drawn anew', `$('ul').innerHTML = '<li>Tea</li><li>Milk</li>'`, ['Milk'], []],
  ['nothing for an old list that is drawn again', `$('ul').innerHTML += ''`, [], []],
  ['a part of a text', `$('p').lastChild.data = '2'`, ['Total: 2'], ['Total: 1']],
  [
    'what a class shows and hides',
    `for (const row of $('ul').children) row.classList.toggle('off')`,
    ['Hidden'],
    ['Tea'],
  ],
  ['a later change', `setTimeout(() => ($('p').hidden = true), 100)`, [], ['Total: 1']],
  [
    'a shadow root',
    `const host = document.createElement('div'); host.attachShadow({ mode: 'open' }); document.body.append(host);
    await sleep(10); host.shadowRoot.innerHTML = '<i>Inside</i>'`,
    ['Inside'],
    [],
  ],
  [
    'nothing for a spinner, or for text that nobody sees',
    `const spinner = Object.assign(document.createElement('p'), { textContent: 'Saving' });
    document.body.append(spinner); await sleep(20); spinner.remove(); $('p').className = 'busy'; $('p').className = ''`,
    [],
    [],
  ],
])('the trace has %s', async ([, change, added, removed], { open }) => {
  const { session } = await open(pageOf(LIST, `write('act', async () => { ${change} });`));
  expect((await session.call('act')).trace.page).toEqual({ added, removed });
});

test('each call has its own changes, whatever happened between them', async ({ open }) => {
  const { session, page } = await open(
    pageOf(LIST, `write('say', ({ text }) => void ($('li').textContent = text));`),
  );
  await session.call('say', { text: 'One' });
  await page.evaluate(() => (document.querySelector('li').textContent = 'Between'));
  expect((await session.call('say', { text: 'Two' })).trace.page).toEqual({
    added: ['Two'],
    removed: ['Between'],
  });
});

test('clocks, animations and polls are left out', async ({ open, site }) => {
  let polls = 0;
  site.route('/news', (_, response) => response.end(`Story ${'abcdefghij'[polls++ % 10]}`));
  const { session } = await open(
    pageOf(
      `${LIST}<time></time><output></output><aside></aside><em></em>`,
      `setInterval(() => ($('time').textContent = Date.now()), 15);
      const frame = (at) => { $('output').textContent = at; $('output').style.opacity = Math.random(); requestAnimationFrame(frame); };
      frame(0);
      setInterval(async () => ($('aside').textContent = await (await fetch('/news')).text()), 40);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => ($('em').textContent = new Date().toISOString().slice(11, 23));
      setInterval(() => port2.postMessage(0), 25);
      write('act', async () => { await sleep(150); $('li').textContent = 'Milk'; await sleep(150); });
      write('idle', () => sleep(150));`,
    ),
  );
  expect((await session.call('act')).trace.page).toEqual({ added: ['Milk'], removed: ['Tea'] });
  expect((await session.call('idle')).trace.page).toEqual({ added: [], removed: [] });
});

test.for([
  ['a field', `$('input').value = 'Ann'`],
  ['a class', `$('li').className = 'done'`],
  ['an order', `$('ul').prepend($('ul').lastChild)`],
])(
  'a write that changes only %s is not said to have changed nothing',
  async ([, change], { open }) => {
    const { session } = await open(
      pageOf(`<ul><li>A</li><li>B</li></ul><input>`, `write('act', () => { ${change} });`),
    );
    expect((await session.call('act')).trace.page).toBeUndefined();
  },
);

test('a read, or a write that failed, is not expected to change the page', async ({ open }) => {
  const { session } = await open(
    pageOf(LIST, `add('look'); write('fail', () => ({ error: 'No' }));`),
  );
  for (const name of ['look', 'fail']) expect((await session.call(name)).trace).toEqual({});
});

test('a typed password stays out, even where the page shows it', async ({ open }) => {
  const { session, page } = await open(
    pageOf(
      `${LIST}<input type="password" name="a"><input type="password" name="b">`,
      `write('act', () => {
        $('p').textContent = 'You typed ' + $('[name=a]').value + ' and ' + $('[name=b]').value;
        for (const input of document.querySelectorAll('input')) input.value = '';
      });`,
    ),
  );
  await page.fill('[name=a]', 'purple monkey');
  await page.fill('[name=b]', '4711');
  expect((await session.call('act')).trace.page.added).toEqual([`You typed ${MASK} and ${MASK}`]);
});

test('a React app’s change is found, though it is drawn in a later task', async ({
  open,
  engine,
}) => {
  const app = await startHelpdesk();
  onTestFinished(() => app.close());
  await engine.context.addCookies(app.storageState('admin').cookies);
  const { session } = await open(app.origin, { waitFor: ['create_ticket'] });
  for (const title of ['No coffee', 'No tea']) {
    const { trace } = await session.call('create_ticket', { title });
    expect(trace.page.added.join()).toContain(title);
  }
});
