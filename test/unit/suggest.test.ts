import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { harProspect, rankCandidates } from '../../src/core/runs/suggest/candidates.ts';
import { quoted } from '../../src/core/runs/suggest/code/literals.ts';
import { codeOfDraft } from '../../src/core/runs/suggest/code/modules.ts';
import { argumentsFor, compareRequests } from '../../src/core/runs/suggest/compare.ts';
import { draftRecording } from '../../src/core/runs/suggest/draft-task.ts';
import { tasksInHar } from '../../src/core/runs/suggest/har.ts';
import { Masker } from '../../src/core/secrets/masker.ts';

const ORIGIN = 'http://app.test';
const typed = (name, value, rest = {}) => ({
  name,
  label: name,
  type: 'text',
  value,
  isTouched: true,
  ...rest,
});
const request = (line, body, rest = {}) => ({
  kind: 'fetch',
  method: line.split(' ')[0],
  url: ORIGIN + line.split(' ')[1],
  headers: {},
  body: typeof body === 'object' ? JSON.stringify(body) : body,
  page: `${ORIGIN}/`,
  controls: [],
  kept: [],
  trigger: { label: 'Save', agoMs: 10 },
  ...rest,
});
const drafted = (...exchanges) =>
  draftRecording(
    exchanges.flatMap((exchange, id) => [
      { type: 'request', id, exchange },
      { type: 'answer', id, answer: exchange.answer },
    ]),
  );

/** Runs a module with a `fetch` that gives these answers. */
function load(code, ...answers) {
  const sent = [];
  let tool;
  const fetch = async (url, { method = 'GET', body }) => {
    sent.push([method, url, body].filter(Boolean).join(' '));
    return answers.shift() ?? Response.json({});
  };
  const document = {
    modelContext: { registerTool: (given) => (tool = given) },
    querySelector: () => null,
  };
  // oxlint-disable-next-line typescript/no-implied-eval -- the draft is the subject of the test
  new Function('document', 'fetch', code)(document, fetch);
  return { tool, sent };
}

const run = async ({ draft }, input, ...answers) => {
  const { tool, sent } = load(codeOfDraft(draft, 'plain'), ...answers);
  return { result: await tool.execute(input), sent };
};

test('polls, analytics and earlier autosaves are no part of the task', () => {
  const controls = [typed('text', 'Buy milk')];
  const { requests } = drafted(
    request('POST /api/presence', { at: 'home' }, { trigger: undefined }),
    request('PUT /api/notes/3', { text: 'Buy' }, { controls: [typed('text', 'Buy')] }),
    request('POST /analytics/collect', { event: 'typed', text: 'Buy milk' }, { controls }),
    request('PUT /api/notes/3', { text: 'Buy milk' }, { controls }),
    request('POST /api/presence', { at: 'home' }),
    request('GET /api/notes'),
  );
  expect(requests.map(({ body }) => body)).toEqual(['{"text":"Buy milk"}']);
});

test('an id is asked for, although a typed number equals it', async () => {
  const task = drafted(
    request(
      'POST /api/products/2/cart',
      { quantity: 2 },
      { controls: [typed('quantity', '2', { type: 'number', isWhole: true })] },
    ),
  );
  expect((await run(task, { productId: 7, quantity: 3 })).sent).toEqual([
    'POST /api/products/7/cart {"quantity":3}',
  ]);
});

test.each([
  ['POST /author/create/', 'Submit', 'create_author'],
  ['POST /author/2/update/', 'Submit', 'update_author'],
  ['POST /authors/2', 'Submit', 'update_author'],
  ['POST /author/2/delete/', 'Yes, delete.', 'delete_author'],
  ['POST /author/delete/2', 'OK', 'delete_author'],
  ['POST /book/2/renew/', 'Submit', 'renew_book'],
  ['POST /book/2/renew/', 'Renew', 'renew_book'],
  ['POST /book/2/reviews', 'Submit', 'create_review'],
])('the form that sends %s by “%s” is %s', (line, label, name) => {
  const trigger = { label, form: 'form', agoMs: 1 };
  expect(drafted(request(line, 'a=1', { kind: 'form', trigger })).draft.name).toBe(name);
});

test.each([
  ['$25', '25', '40'],
  ['1,250.50 €', 1250.5, 40],
  ['2.50', 250, 40],
])('an amount that is shown as %s and sent as %j is no constant', async (shown, amount, other) => {
  const task = drafted(request('POST /pay', { amount }, { controls: [typed('amount', shown)] }));
  expect(task.recorded).toEqual({ amount });
  expect((await run(task, { amount: other })).sent).toEqual([
    `POST /pay ${JSON.stringify({ amount: other })}`,
  ]);
});

test('an id in both the path and the body is asked for once', () => {
  const { recorded } = drafted(request('POST /comments/Ec6hHyL6SC2F', { postId: 'Ec6hHyL6SC2F' }));
  expect(recorded).toEqual({ postId: 'Ec6hHyL6SC2F' });
});

test('numbered options are records, and stay out of the draft, unless they are a scale', () => {
  const select = (name, label) =>
    typed(name, '1', { type: 'select', choices: [{ value: '1', label }] });
  const controls = [select('borrower', 'ann'), select('priority', 'Low')];
  const { draft } = drafted(request('POST /loans', 'borrower=1&priority=1', { controls }));
  expect(draft.parameters.map(({ schema }) => schema)).toEqual([
    { type: 'string', description: 'Borrower: its id' },
    { type: 'string', description: 'Priority: 1 is Low', enum: ['1'] },
  ]);
});

test('an update keeps the fields that it only sends back', async () => {
  const task = drafted(
    request('GET /api/notes/3', undefined, {
      answer: { status: 200, body: '{"sharing":"public"}' },
    }),
    request(
      'PUT /api/notes/3',
      { text: 'Milk', sharing: 'public' },
      { controls: [typed('text', 'Milk')] },
    ),
  );
  const { sent } = await run(
    task,
    { noteId: 8, text: 'Tea' },
    Response.json({ sharing: 'private' }),
  );
  expect(sent).toEqual(['GET /api/notes/8', 'PUT /api/notes/8 {"text":"Tea","sharing":"private"}']);
});

test('values that are written into a GraphQL document are parameters too, and stay values', async () => {
  const query = 'mutation { renameList(id: 12, title: "Groceries") { id } }';
  const task = drafted(
    request('POST /graphql', { query }, { controls: [typed('title', 'Groceries')] }),
  );
  const { sent } = await run(task, { id: 5, title: 'a") { x' });
  expect(JSON.parse(sent[0].replace('POST /graphql ', '')).query).toBe(
    'mutation { renameList(id: 5, title: "a\\") { x") { id } }',
  );
  expect(
    (
      await run(
        task,
        { id: 5, title: 'a' },
        Response.json({ errors: [{ message: 'No such list' }] }),
      )
    ).result,
  ).toEqual({ error: '"No such list"' });
});

test('a draft refuses wrong input unsent, and gives the reason for a failure', async () => {
  const choices = ['low', 'high'].map((value) => ({ value, label: value }));
  const task = drafted(
    request(
      'PATCH /api/users/ann/tickets/4',
      { level: 'low' },
      { controls: [typed('level', 'low', { type: 'select', choices })] },
    ),
  );
  const input = { userId: 'bo', ticketId: 1, level: 'high' };
  expect(await run(task, { ...input, level: 'top' })).toEqual({
    result: { error: 'level must be one of low, high.' },
    sent: [],
  });
  expect((await run(task, { ...input, userId: '..' })).sent).toEqual([]);
  expect((await run(task, input, new Response('Locked', { status: 409 }))).result).toEqual({
    error: 'The server answered 409. Locked',
  });
});

test('no secret and no personal value is in any form of a draft', () => {
  const people = ['Ann Lee', 'Bo Chen'].map((label, index) => ({ value: `${index + 1}`, label }));
  const body = {
    owner: 'annlee',
    city: 'Lisbon',
    assignee: '1',
    csrf: 'Zq81LmX0aPw3',
    note: 'Call Ann',
  };
  const { draft } = drafted(
    request('POST /api/visits', body, {
      headers: { authorization: 'Bearer abc123def456ghi789', 'x-tenant': 'Acme42' },
      controls: [
        typed('note', 'Call Ann'),
        typed('assignee', '1', { type: 'select', choices: people }),
      ],
      trigger: { label: 'Visit Ann Lee', form: 'form', agoMs: 1 },
    }),
  );
  for (const style of ['plain', 'kit', 'react', 'form'])
    expect(codeOfDraft(draft, style)).not.toMatch(
      /\bann(?!otations)|Lisbon|Chen|Zq81|abc123|Acme/i,
    );
  expect(draft.notes.join()).toContain('the CSRF token “csrf” was not found');
});

test.each([
  ['sends a password', request('POST /api/session', { user: 'ann', password: 'hunter22' })],
  ['answered its request with 422', request('POST /api/notes', {}, { answer: { status: 422 } })],
  [
    'over a WebSocket',
    request('SEND /live', '{"say":"Hello"}', { kind: 'socket', controls: [typed('say', 'Hello')] }),
  ],
])('a task is refused that %s', (reason, exchange) => {
  expect(() => drafted(exchange)).toThrow(reason);
});

test("a page's text stays text in the code", () => {
  const pieces = fc.constantFrom(
    ...'\'"`\\\n\r\u2028$/*{}'.split(''),
    '</script>',
    '<!--',
    '__proto__',
    '*/',
    'a',
  );
  fc.assert(
    fc.property(fc.array(pieces, { minLength: 1 }), (parts) => {
      const text = parts.join('');
      const controls = [
        typed(text, 'Typed', { label: text }),
        typed('unused', 'Other', { label: text }),
      ];
      const { draft } = drafted(
        request(
          'POST /api/notes',
          { [text]: 'Typed' },
          { controls, trigger: { label: text, agoMs: 1 } },
        ),
      );
      const code = codeOfDraft({ ...draft, description: text }, 'plain');
      expect(load(code).tool.description).toBe(text);
      expect(code + quoted(text)).not.toMatch(/<\/script|<!--/);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a comparison names what differs, and passes a token that is new', () => {
  const ui = request(
    'POST /api/notes',
    { count: 5, csrf: 'aaaa1111bbbb' },
    { headers: { 'x-csrf-token': 'a' } },
  );
  const rows = compareRequests(
    [ui],
    [
      request('POST /api/notes', { count: '5', csrf: 'cccc2222dddd' }),
      request('DELETE /api/drafts/1'),
      request('GET /api/notes'),
    ],
  );
  expect(rows.map(({ differences }) => differences)).toEqual([
    [
      'The field count is 5 from the UI, and "5" from the tool.',
      'The header x-csrf-token is sent only by the UI.',
    ],
    ['The UI did not send it.'],
  ]);
  const tool = { inputSchema: { properties: { id: {}, message: {} } } };
  expect(argumentsFor(tool, { ticketId: 4, text: 'Hi' })).toEqual({ id: 4, message: 'Hi' });
});

const entry = (line, body, second = 0) => ({
  startedDateTime: new Date(second * 1000).toISOString(),
  request: {
    method: line.split(' ')[0],
    url: new URL(line.split(' ')[1], ORIGIN).href,
    headers: [{ name: 'Referer', value: `${ORIGIN}/tickets/3` }],
    postData: body && { text: JSON.stringify(body) },
  },
  response: { status: 200, content: { mimeType: 'application/json', text: '{}' } },
});

test('a HAR gives one task for each kind of request, and no login, poll or stranger', () => {
  const entries = [
    entry('GET /api/tickets/1'),
    entry('GET /api/tickets/2'),
    entry('POST /api/login', { name: 'ann', password: 'hunter22' }),
    ...[0, 5, 10, 15].map((second) => entry('GET /api/inbox', undefined, second)),
    ...[0, 2, 31].map((second) => entry('POST /api/tickets', { title: 'Printer' }, second)),
    entry('POST /graphql', { query: 'mutation { starTicket { id } }' }),
    entry('POST /graphql', { query: 'query { ticketStats { open } }' }),
    entry('POST https://ads.example/bid', {}),
    { request: null },
  ];
  const { tasks, gaps } = tasksInHar({ log: { entries } }, 'suite.har');
  const sent = [{ tool: 'show', request: request('GET /api/tickets/sample') }];
  const candidates = rankCandidates(
    tasks.map((task) => harProspect(task)),
    sent,
    ['show'],
    new Masker(),
  );
  expect(candidates.map(({ name, coveredBy }) => coveredBy ?? name)).toEqual([
    'create_ticket',
    'star_ticket',
    'ticket_stats',
    'show',
  ]);
  expect(candidates[0]).toMatchObject({ kind: 'request', route: '/tickets/:id', method: 'POST' });
  expect(codeOfDraft(candidates[0].draft, 'plain')).not.toContain('Printer');
  expect(gaps).toHaveLength(2);
  expect(gaps[0].message).toContain('"request" is missing');
  expect(() => tasksInHar({ entries }, 'suite.har')).toThrow('suite.har is not a HAR file');
});

test("the guide's read and write do what it says", async () => {
  const [read, write] = [
    ...readFileSync('docs/first-tool.md', 'utf8').matchAll(/```js\n(.*?)```/gs),
  ].map(([, code]) => load(code));
  await read.tool.execute({ words: 'a b' }, {});
  expect(await write.tool.execute({ id: 4 }, {})).toEqual({ closed: 4 });
  expect([...read.sent, ...write.sent]).toEqual([
    'GET /api/tickets?words=a+b',
    'POST /api/tickets/4/close',
  ]);
});
