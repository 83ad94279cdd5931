import { expect, test } from 'vitest';
import { check, read, REFUSED, request, takes, write } from './support.ts';

const inputSchema = takes({ amount: { type: 'number', minimum: 1 } });
const isValid = ({ amount }) => typeof amount === 'number' && amount >= 1;
const validating = (execute) => (args, options) =>
  isValid(args) ? execute(args, options) : REFUSED;
const foundIn = async (execute, more = {}) =>
  (await check([read('t', validating(execute), { inputSchema, ...more })])).found;
const throwing = (error) => () => {
  throw error;
};
const tracing =
  (trace, result = 'done') =>
  (_, { did }) => (did(trace), result);

test('accepting invalid input is an error only for a write whose server took it', async () => {
  const execute = ({ amount }) => (amount && typeof amount === 'number' ? 'paid' : REFUSED);
  const sending = (args, { did }) => {
    if (execute(args) === REFUSED) return REFUSED;
    did(request('POST', '/payments', { requestBody: JSON.stringify(args) }));
    return 'paid';
  };
  const tools = [
    write('pay', sending, { inputSchema }),
    write('pledge', execute, { inputSchema }),
    read('quote', execute, { inputSchema }),
  ];
  const { found, findings } = await check(tools, { yes: true });
  expect(found).toEqual([
    'error accepts-invalid pay',
    'warning accepts-invalid pledge',
    'warning accepts-invalid quote',
  ]);
  expect(findings[0]).toMatchObject({
    args: { amount: -1 },
    isInvalid: true,
    answer: 'paid',
    evidence: ['/amount: Must be at least 1', expect.stringMatching(/^The server took it: POST/)],
  });
});

test.each([
  'Invalid amount',
  'No order found',
  'null',
  { found: false },
  { order: null },
  { status: 'not_found' },
  { content: [{ type: 'text', text: 'The amount must be positive.' }] },
])('%j is not a success for invalid input', async (refusal) => {
  const pay = write('pay', (args) => (isValid(args) ? 'paid' : refusal), { inputSchema });
  expect((await check([pay], { yes: true })).found).toEqual([]);
});

test('a wrong text is not shrunk to an empty one, which a handler may take for none', async () => {
  const inputSchema = takes({ action: { enum: ['add', 'remove'] } }, []);
  const { findings } = await check([write('layer', () => 'done', { inputSchema })], { yes: true });
  expect(findings).toMatchObject([{ args: { action: 'not-listed' } }]);
});

test('a mismatch inside an envelope that the outputSchema describes is named by its field', async () => {
  const outputSchema = takes({ data: takes({ total: { type: 'number' } }) });
  const total = read('total', () => ({ status: 'ok', data: { total: '12' } }), { outputSchema });
  expect((await check([total])).findings[0].evidence).toEqual(['/data/total: Must be a number']);
});

test('ignoring an extra field is no finding', async () => {
  const closed = { inputSchema: { ...inputSchema, additionalProperties: false } };
  const { found } = await check(
    [
      write(
        'pay',
        validating(() => 'paid'),
        closed,
      ),
    ],
    { yes: true },
  );
  expect(found).toEqual([]);
});

test.each([
  [new TypeError("Cannot read properties of undefined (reading 'id')"), 'error'],
  [new ReferenceError('total is not defined'), 'error'],
  [new RangeError('Invalid time value'), 'error'],
  [new TypeError('Failed to fetch'), 'warning'],
  [new RangeError('There is no order with that id.'), 'warning'],
  [new Error('Sold out'), 'warning'],
])('throwing %s on valid input has the severity %s', async (error, severity) => {
  expect(await foundIn(throwing(error))).toEqual([`${severity} throws t`]);
});

test('a crash on invalid input alone is a warning', async () => {
  const tool = read('t', (args) => (isValid(args) ? 'ok' : null.amount), { inputSchema });
  expect((await check([tool])).found).toEqual(['warning throws t']);
});

test('the input of a crash is shrunk', async () => {
  const schema = takes(
    { size: { type: 'integer', minimum: 0, maximum: 900 }, note: { type: 'string' } },
    ['size'],
  );
  const tool = read('t', ({ size }) => (size > 300 && size <= 900 ? null.size : REFUSED), {
    inputSchema: schema,
  });
  const [{ args }] = (await check([tool])).findings;
  expect(Object.keys(args)).toEqual(['size']);
  expect(args.size).toBeLessThan(320);
});

test('a result must match the outputSchema', async () => {
  const outputSchema = takes({ total: { type: 'number' } });
  expect(await foundIn(() => ({ total: '5' }), { outputSchema })).toEqual([
    'error output-mismatch t',
  ]);
  expect(await foundIn(() => ({ total: 5 }), { outputSchema })).toEqual([]);
  expect(await foundIn(() => REFUSED, { outputSchema })).toEqual([]);
});

test.each([
  ['a failed request', request('GET', '/a', { status: 500 })],
  ['an uncaught error', { errors: [{ kind: 'uncaught', message: 'Error: no' }] }],
])('success after %s is a hidden failure', async (_, trace) => {
  expect(await foundIn(tracing(trace))).toEqual(['warning hidden-failure t']);
});

test.each([
  ['a 404', request('GET', '/a', { status: 404 })],
  ['a failure that it mentions', request('GET', '/a', { status: 500 }), 'Could not load it'],
  ["another's failure", request('GET', '/a', { status: 500, unsure: true })],
  ['a logged error', { errors: [{ kind: 'console', message: 'slow' }] }],
  [
    'a retry',
    { requests: [401, 200].flatMap((status) => request('GET', '/a', { status }).requests) },
  ],
])('success after %s hides nothing', async (_, trace, result) => {
  expect(await foundIn(tracing(trace, result))).toEqual([]);
});

test('a tool that hangs is called once, and the others are still checked', async () => {
  const tools = [read('hang', () => new Promise(() => {}), { inputSchema }), read('fine', () => 1)];
  const { found, callsOf, tools: counts } = await check(tools, { timeoutMs: 50 });
  expect(found).toEqual(['error no-answer hang']);
  expect(callsOf('hang')).toHaveLength(1);
  expect(counts[0]).toEqual({ name: 'fine', calls: 1, successes: 1 });
});

test('a large result is a warning, but a large image is not', async () => {
  const data = 'QUJD'.repeat(20_000);
  expect(await foundIn(() => ({ text: data }))).toEqual(['warning result-too-large t']);
  expect(await foundIn(() => ({ content: [{ type: 'image', data }] }))).toEqual([]);
});

test('a credential in a result is reported without its value', async () => {
  const key = ['sk', 'live', 'a1B2c3D4e5F6g7H8i9J0'].join('_');
  const { found, findings } = await check([read('t', () => ({ key, password: 'hunter2hunter2' }))]);
  expect(found).toEqual(['warning secret-in-result t']);
  expect(findings[0].evidence).toHaveLength(2);
  expect(JSON.stringify(findings)).not.toMatch(/a1B2|hunter2/);
  expect(await foundIn(() => ({ nextPageToken: 'abcdef123456', password: '********' }))).toEqual(
    [],
  );
});

test("the config sets a rule's severity, and accepts a warning for one tool only", async () => {
  const tools = ['a', 'b', 'constructor'].map((name) =>
    read(name, throwing(new Error(`No ${name}`))),
  );
  const accepted = await check(tools, { accept: { a: ['throws'] }, rules: { throws: 'error' } });
  // The same line throws for each, so they are one finding.
  expect(accepted.findings).toMatchObject([
    { tool: 'b', severity: 'error', alsoIn: ['constructor'] },
  ]);
  expect((await check(tools, { rules: { throws: 'off' } })).found).toEqual([]);
});
