/* oxlint-disable unicorn/no-thenable -- `then` is a keyword of JSON Schema */
import { expect } from 'vitest';
import { around, button, expectError, field, jsonView, openForm } from './support/form.ts';
import { action } from './support/panel.ts';
import { test } from './support/test.ts';

const text = { type: 'string' };
const focused = (panel) =>
  panel.evaluate(() => document.activeElement.name || document.activeElement.ariaLabel);

test('null, empty and absent are three different things', async ({ inspect }) => {
  const properties = {
    a: { anyOf: [text, { type: 'null' }], default: null },
    b: { type: ['string', 'null'] },
  };
  const { panel, sent } = await openForm(inspect, { properties });
  const [a, b] = [field(panel, '/a'), field(panel, '/b')];
  expect(await sent()).toEqual({ a: null });

  await a.fill('blue');
  await button(around(b), 'Send null').click();
  expect(await sent()).toEqual({ a: 'blue', b: null });

  await a.fill('');
  await button(around(a), 'Send an empty string').click();
  await button(around(b), 'Send null').click();
  expect(await sent()).toEqual({ a: '' });
});

test('optional means absent, and every empty value can be sent on purpose', async ({ inspect }) => {
  const page = {
    type: 'object',
    properties: { size: { type: 'integer' }, sort: text },
    required: ['size'],
  };
  const properties = {
    id: text,
    tags: { type: 'array', items: text },
    page,
    on: { type: 'boolean' },
    limit: { type: 'integer', default: 20 },
  };
  const { panel, sent, refused } = await openForm(inspect, { properties, required: ['id'] });
  await field(panel, '/id').fill('a1');
  expect(await sent()).toEqual({ id: 'a1', limit: 20 });

  await field(panel, '/limit').fill('');
  await field(panel, '/page/sort').fill('name');
  await refused();
  await expectError(field(panel, '/page/size'), 'Is required');
  expect(await focused(panel)).toBe('/page/size');

  await field(panel, '/page/sort').fill('');
  await button(panel, 'Add item').click();
  await button(panel, 'Remove item 0').click();
  expect(await sent()).toEqual({ id: 'a1' });

  await button(panel, 'Send an empty array').click();
  await field(panel, '/page/size').fill('0');
  await field(panel, '/on').selectOption('false');
  expect(await sent()).toEqual({ id: 'a1', tags: [], page: { size: 0 }, on: false });
});

test('numbers are typed key by key, and never rounded', async ({ inspect }) => {
  const { panel, sent, refused } = await openForm(inspect, {
    properties: { x: { type: 'number' }, n: { type: 'integer' }, s: text },
  });
  const x = field(panel, '/x');
  for (const typed of ['-', '-3', '-3.', '-3.0', '-3.05']) {
    await x.press(typed.at(-1));
    expect(await x.inputValue()).toBe(typed);
  }
  await field(panel, '/s').fill('007');

  for (const [literal, error] of [
    ['1e', 'Is not a number'],
    ['2.5', 'Must be a whole number'],
    ['9007199254740993', 'cannot hold 9007199254740993'],
  ]) {
    await field(panel, '/n').fill('');
    expect(await sent()).toEqual({ x: -3.05, s: '007' });
    await field(panel, '/n').fill(literal);
    expect(await refused()).toContain(error);
    await expectError(field(panel, '/n'), error);
  }
  expect(await action(panel, 'tool.send-anyway').count()).toBe(0);

  await action(panel, 'form.show-json').click();
  expect(await jsonView(panel).inputValue()).toContain('"n": 9007199254740993');
  expect(await refused()).toContain('/n');
});

test('a reference works as if inline, unfolds on demand, or is named', async ({
  inspect,
  site,
}) => {
  let fetched = false;
  const remote = site.route('/schema.json', (_, response) =>
    response.end(String((fetched = true))),
  );
  const { panel, sent, refused } = await openForm(inspect, {
    properties: {
      size: { $ref: '#/$defs/Size' },
      next: { $ref: '#' },
      far: { $ref: remote },
      loop: { $ref: '#/$defs/Loop' },
    },
    $defs: { Size: { enum: [1, 2, 4] }, Loop: { $ref: '#/$defs/Loop' } },
  });
  expect(await around(field(panel, '/far')).innerText()).toContain(remote);
  expect(await around(field(panel, '/loop')).innerText()).toContain('refers to itself');
  await field(panel, '/size').selectOption('2');
  expect(await sent()).toEqual({ size: 2 });

  await button(panel, 'Add').click();
  expect(await focused(panel)).toBe('/next/size');
  await field(panel, '/next/size').selectOption('4');
  await field(panel, '/far').fill('{"a": 1}');
  expect(await refused()).toContain('never fetched');
  expect(await sent(() => action(panel, 'tool.send-anyway').click())).toEqual({
    size: 2,
    next: { size: 4 },
    far: { a: 1 },
  });
  expect(fetched).toBe(false);
});

test('lists, tuples, maps and sets, by keyboard', async ({ inspect }) => {
  const { panel, sent } = await openForm(inspect, {
    properties: {
      list: { type: 'array', items: text },
      pair: { type: 'array', prefixItems: [{ type: 'number' }, text], items: false },
      map: { type: 'object', properties: { a: text }, additionalProperties: { type: 'integer' } },
      set: { type: 'array', uniqueItems: true, items: { enum: [1, '1', 2] } },
    },
  });
  for (const item of ['one', 'two', 'three']) {
    await button(panel, 'Add item').press('Enter');
    await panel.keyboard.type(item);
  }
  await button(panel, 'Move item 0 down').press('Enter');
  await panel.keyboard.press('Enter');
  await field(panel, '/pair/0').fill('1.5');
  await button(panel, 'Add entry').press('Enter');
  // On its way, the name is that of the declared property.
  await panel.keyboard.type('ab');
  await field(panel, '/map/ab').fill('7');
  await panel.getByRole('checkbox', { name: '"1"' }).press('Space');

  expect(await sent(() => panel.keyboard.press('Control+Enter'))).toEqual({
    list: ['two', 'three', 'one'],
    pair: [1.5],
    map: { ab: 7 },
    set: ['1'],
  });
});

test('options and conditions bring their fields, and hidden ones are not sent', async ({
  inspect,
}) => {
  const option = (kind, name) => ({
    properties: { kind: { const: kind }, [name]: text },
    required: ['kind'],
  });
  const { panel, sent } = await openForm(inspect, {
    properties: {
      pay: { oneOf: [option('card', 'last4'), option('bank', 'iban')] },
      id: { type: ['string', 'integer'] },
      code: text,
    },
    if: { properties: { code: { pattern: '^US' } }, required: ['code'] },
    then: { properties: { state: text } },
  });
  await field(panel, '/pay/kind').selectOption('card');
  await field(panel, '/pay/last4').fill('4242');
  await field(panel, '/pay/kind').selectOption('bank');
  await field(panel, '/pay/iban').fill('FR76');
  await field(panel, '/code').pressSequentially('US-1');
  await field(panel, '/state').fill('NY');
  await panel.getByRole('combobox', { name: 'Kind of value' }).selectOption({ label: 'integer' });
  await field(panel, '/id').fill('7');
  expect(await sent()).toEqual({
    pay: { kind: 'bank', iban: 'FR76' },
    id: 7,
    code: 'US-1',
    state: 'NY',
  });

  await field(panel, '/pay/kind').selectOption('card');
  await field(panel, '/code').fill('FR-1');
  await field(panel, '/state').waitFor({ state: 'detached' });
  expect(await sent()).toEqual({ pay: { kind: 'card', last4: '4242' }, id: 7, code: 'FR-1' });
});

test('the form and the JSON view are one value', async ({ inspect }) => {
  const { panel, sent, refused } = await openForm(inspect, {
    properties: { note: text, n: { type: 'integer' } },
  });
  await field(panel, '/note').fill('one');
  await panel.keyboard.press('Shift+Enter');
  await panel.keyboard.type('two');
  await action(panel, 'form.show-json').click();
  expect(JSON.parse(await jsonView(panel).inputValue())).toEqual({ note: 'one\ntwo' });

  await jsonView(panel).fill('{"n": "x",');
  expect(await refused()).toContain('Invalid JSON at line 1');
  await action(panel, 'form.show-form').click();
  await panel.getByText('The form cannot show broken JSON').waitFor();

  await jsonView(panel).fill('{"n": "x", "extra": [null]}');
  await action(panel, 'form.show-form').click();
  await expectError(field(panel, '/n'), 'Must be a whole number');
  expect(await sent(() => action(panel, 'tool.send-anyway').click())).toEqual({
    n: 'x',
    extra: [null],
  });
});

test('names such as __proto__ and markup are only names', async ({ inspect }) => {
  const names = {
    ['__proto__']: '/__proto__',
    constructor: '/constructor',
    'a/b~': '/a~1b~0',
    '<img src=x>': '/<img src=x>',
  };
  const properties = Object.fromEntries(
    Object.keys(names).map((name) => [name, { ...text, minLength: 2, description: name }]),
  );
  const { panel, sent } = await openForm(inspect, { properties });
  for (const pointer of Object.values(names)) {
    await field(panel, pointer).fill('x');
    await expectError(field(panel, pointer), 'at least 2 characters');
    await field(panel, pointer).fill(pointer);
  }
  expect(Object.entries(await sent())).toEqual(Object.entries(names));
  expect(await panel.locator('form img').count()).toBe(0);
});

test('a pattern that never finishes is cut short, and the form goes on', async ({ inspect }) => {
  const endless = { pattern: '^(a+)+$' };
  const { panel, sent, refused } = await openForm(inspect, {
    properties: { s: { ...text, ...endless } },
    if: { properties: { s: endless } },
    then: { properties: { t: text } },
  });
  const hostile = `${'a'.repeat(60)}!`;
  await field(panel, '/s').fill(hostile);
  expect(await refused()).toContain('longer than the limit of 1 s');
  expect(await sent(() => action(panel, 'tool.send-anyway').click())).toEqual({ s: hostile });
  await field(panel, '/s').fill('aaa');
  expect(await sent()).toEqual({ s: 'aaa' });
});
