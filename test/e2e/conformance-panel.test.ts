// The real side panel, on every Chrome that loads extensions. See `npm run test:browsers`.
import { expect } from 'vitest';
import { expectGoodLooks } from './support/looks.ts';
import { expectSaid, fakeModel, sendPrompt, setUpModel } from './support/model.ts';
import { action, expectOutcome, expectTools, resultOf, runTool } from './support/panel.ts';
import { ADD, after } from './support/site.ts';
import { test } from './support/test.ts';

const form = (attributes) =>
  `<form toolname="book" tooldescription="Book a table" ${attributes}><input name="who"><button>Book</button></form>`;

/** Calls `go`, and then says which tools it is offered. */
function modelThatCallsGo() {
  let step = 0;
  return fakeModel('openai', ({ tools = [] }) =>
    step++ === 0
      ? { calls: [{ name: 'go', args: {} }] }
      : { text: `Offered ${tools.map(({ name }) => name).join(' and ')}` },
  );
}

test('lists and calls the tools of a page and its frame', async ({ inspect, site }) => {
  const inner = site.page(`<script>${ADD} add('framed');</script>`);
  const { page, panel } = await inspect(`<iframe src="${inner}"></iframe>
    ${form('onsubmit="event.preventDefault(); event.respondWith(Promise.resolve(who.value))"')}
    <script>${ADD}
      add('save', () => Promise.any([Promise.reject({ message: 'Disk full', code: 28 })])
        .catch((cause) => { throw new Error('Could not save', { cause }); }));
    </script>`);
  await expectTools(panel, ['book', 'save', 'framed']);
  await runTool(panel, 'framed');
  expect(await expectOutcome(panel, 'ok')).toContain('framed');
  await runTool(panel, 'save');
  expect(await expectOutcome(panel, 'threw')).toMatch(
    /Could not save[^]*Caused by: AggregateError[^]*Disk full[^]*code: 28/,
  );
  await expectGoodLooks(panel);

  await runTool(panel, 'book', { '/who': 'ann' });
  await resultOf(panel)
    .getByText(/waits to be submitted/)
    .waitFor();
  await page.click('button');
  expect(await expectOutcome(panel, 'ok')).toContain('ann');
});

test('calls a tool that was there before the site was trusted', async ({ browser, site }) => {
  const page = await browser.openTab(site.page(`<script>${ADD} add('early');</script>`));
  await browser.preapprove(`${site.origin}/*`);
  const panel = await browser.openPanel(page);
  await action(panel, 'site.trust').click();
  await runTool(panel, 'early');
  expect(await expectOutcome(panel, 'ok')).toContain('early');
});

test.for(['<h1>Sorry</h1>', ''])(
  'a form whose page answers HTTP 500 with %j has failed',
  async (body, { inspect, site }) => {
    site.route('/broken', (_, response) =>
      response.writeHead(500, { 'content-type': 'text/html' }).end(body),
    );
    const { panel } = await inspect(form('toolautosubmit action="/broken"'));
    await runTool(panel, 'book');
    expect(await expectOutcome(panel, 'error')).toMatch(/answered with (HTTP 500|an HTTP error)/);
  },
);

test.for([
  ['the address bar', (page, url) => page.goto(url)],
  ['a script', (page, url, commands) => commands.end(`location.href = '${url}'`)],
  ['the Stop button', (page, url, commands, session) => session.send('Page.stopLoading')],
])(
  'a submission that %s interrupts may have acted, and has no result',
  async ([, interrupt], { inspect, site, browser }) => {
    const asked = new Promise((resolve) => site.route('/never', resolve));
    const commands = new Promise((resolve) => site.route('/command', (_, to) => resolve(to)));
    // Chrome tells of the next navigation only after `beforeunload`, long after the first one's end.
    const { page, panel } = await inspect(`${form('action="/never" toolautosubmit')}<script>
      onbeforeunload = () => { for (const end = Date.now() + 300; Date.now() < end; ); };
      onsubmit = () => void fetch('/command').then((answer) => answer.text()).then(eval);
    </script>`);
    const session = await browser.context.newCDPSession(page);
    await runTool(panel, 'book');
    await asked;
    const elsewhere = site.page('<script type="application/ld+json">"elsewhere"</script>');
    await interrupt(page, elsewhere, await commands, session);
    const text = await expectOutcome(panel, 'gone');
    expect(text).toContain('stopped or replaced');
    expect(text).not.toContain('elsewhere');
  },
);

/** As on a busy machine, the panel learns of the tab's new frames only after a redirect has set out. */
const delayFramesUntilRedirect = (panel) =>
  panel.evaluate(() => {
    const { webNavigation } = chrome;
    const { getAllFrames } = webNavigation;
    const redirect = new Promise((resolve) =>
      webNavigation.onBeforeNavigate.addListener(({ url }) => url.endsWith('/done') && resolve()),
    );
    webNavigation.getAllFrames = (tab) => redirect.then(() => getAllFrames(tab));
  });

test('a form whose answer redirects by script was not interrupted', async ({ inspect, site }) => {
  site.route('/book', `<script>location.replace('/done')</script>`);
  site.route('/done', () => {});
  const { panel } = await inspect(form('method="post" action="/book" toolautosubmit'));
  await expectTools(panel, ['book']);
  await delayFramesUntilRedirect(panel);
  await runTool(panel, 'book');
  expect(await expectOutcome(panel, 'ok')).toContain(`The form led to ${site.origin}/book`);
});

test('a model is offered the tools of the page that a script redirects to', async ({
  inspect,
  site,
}) => {
  site.route(
    '/cart',
    `<script>onload = () => setTimeout(() => location.replace('/done'))</script>`,
  );
  site.route('/done', after(900, `<script>${ADD} add('checkout');</script>`, 'text/html'));
  const { panel } = await inspect(`<script>
    document.modelContext.registerTool({
      name: 'go', description: 'Opens the cart', annotations: { readOnlyHint: true },
      execute() { location.href = '/cart'; return 'there'; },
    });
  </script>`);
  await setUpModel(panel, await modelThatCallsGo());
  await delayFramesUntilRedirect(panel);
  await sendPrompt(panel, 'Open the cart');
  await expectSaid(panel, 'Offered checkout');
});

test('a form with an empty response ends, each time', async ({ inspect, site }) => {
  let submissions = 0;
  site.route('/empty', (_, response) => response.writeHead(204).end(void submissions++));
  const { panel } = await inspect(form('action="/empty" toolautosubmit'));
  for (const round of [1, 2]) {
    await runTool(panel, 'book');
    await expect.poll(() => submissions).toBe(round);
    expect(await expectOutcome(panel, 'ok')).toContain('led to no new document');
  }
});

test.for([
  ['a slow import', `history.pushState(null, '', '/cart'); import('/route.js')`],
  [
    'a slow chunk',
    `document.head.append(Object.assign(document.createElement('script'), { src: '/route.js' }))`,
  ],
])(
  'a model is offered the tools that %s brings after its call',
  async ([, code], { inspect, site }) => {
    site.route('/route.js', after(600, `${ADD} add('checkout');`));
    const { panel } = await inspect(`<script>
    document.modelContext.registerTool({
      name: 'go', description: 'Opens the cart', annotations: { readOnlyHint: true },
      execute() { ${code}; return 'there'; },
    });
  </script>`);
    await setUpModel(panel, await modelThatCallsGo());
    await sendPrompt(panel, 'Open the cart');
    await expectSaid(panel, 'Offered checkout and go');
  },
);
