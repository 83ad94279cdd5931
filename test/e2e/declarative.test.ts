import { expect } from 'vitest';
import { action, expectOutcome, resultOf, runTool } from './support/panel.ts';
import { test } from './support/test.ts';

const form = (attributes) =>
  `<form toolname="book" tooldescription="Book a table" ${attributes}><input name="who"><button>Book</button></form>`;
const linked = (text) => `<script type="application/ld+json">{"from": "${text}"}</script>`;
const respond = (answer) => `onsubmit="event.preventDefault(); event.respondWith(${answer})"`;

test('a form waits for its user, and ends with its result', async ({ inspect }) => {
  const { page, panel } = await inspect(form(respond('Promise.resolve({ table: who.value })')));
  await runTool(panel, 'book', { '/who': 'window seat' });
  await resultOf(panel)
    .getByText(/waits to be submitted/)
    .waitFor();
  await expect.poll(() => page.inputValue('input')).toBe('window seat');
  await page.click('button');
  expect(await expectOutcome(panel, 'ok')).toContain('window seat');

  await action(panel, 'tool.run').click();
  await action(panel, 'call.cancel').click();
  await expectOutcome(panel, 'cancelled');
});

test('shows the real error of a response that rejects', async ({ inspect }) => {
  const { panel } = await inspect(
    form(`toolautosubmit ${respond("Promise.reject(new RangeError('fully booked'))")}`),
  );
  await runTool(panel, 'book');
  expect(await expectOutcome(panel, 'threw')).toMatch(
    /fully booked[^]*respondWith promise was rejected/,
  );
});

test.for([
  ['the same tab', '', ''],
  [
    'a target frame',
    'target="out"',
    `<iframe name="other" src="/other"></iframe><iframe name="out"></iframe>`,
  ],
  ['a new tab', 'target="_blank"', ''],
])(
  'a form that navigates gives the result of %s',
  async ([, target, frames], { inspect, site }) => {
    site.route('/done', linked('the booking'));
    site.route('/other', linked('another frame'));
    const { page, panel } = await inspect(
      `${linked('the form')}${form(`action="/done" ${target}`)}${frames}`,
    );
    await runTool(panel, 'book');
    await resultOf(panel)
      .getByText(/waits to be submitted/)
      .waitFor();
    const opened = target.includes('_blank') && page.waitForEvent('popup');
    await page.click('button');
    if (opened) await (await opened).waitForLoadState();
    await page.bringToFront();
    expect(await expectOutcome(panel, 'ok')).toContain('the booking');
  },
);

test('the JSON-LD of a page that the user goes to is no result', async ({ inspect, site }) => {
  const { page, panel } = await inspect(form('action="/done"'));
  await runTool(panel, 'book');
  await resultOf(panel)
    .getByText(/waits to be submitted/)
    .waitFor();
  await page.goto(site.page(linked('elsewhere')));
  expect(await expectOutcome(panel, 'gone')).not.toContain('elsewhere');
});

test('a form that leads to an untrusted origin says so', async ({ inspect, otherSite }) => {
  const { panel } = await inspect(
    form(`action="${otherSite.page(linked('private'))}" toolautosubmit`),
  );
  await runTool(panel, 'book');
  const text = await expectOutcome(panel, 'ok');
  expect(text).toContain('is not trusted');
  expect(text).not.toContain('private');
});
