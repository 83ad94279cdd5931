import { execFileSync } from 'node:child_process';
import { runInThisContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { asCommand, asJavaScript } from '../../../src/core/calls/log/copy-as.ts';
import { pack, toEntry, unpack } from '../../../src/core/calls/log/entry.ts';
import { replayRequest, replayRisks, replayTarget } from '../../../src/core/calls/log/replay.ts';
import { fakeHost, ORIGIN, pipelineOn, toolOf } from '../../fakes/host.ts';
import { recordOf } from '../../fakes/records.ts';

const BOOK = {
  name: 'book',
  inputSchema: { type: 'object', properties: { seats: { type: 'integer' } } },
};

/** Makes a call, then replays it from its stored form on the page as `change` leaves it. */
async function replayed(request, { passwords = [], change = (_host) => {} } = {}) {
  const host = fakeHost([BOOK]);
  const pipeline = pipelineOn(host);
  const [tool] = host.frames()[0].tools;
  const record = await pipeline.call({ tool, caller: 'user', ...request });
  const entry = unpack(pack(toEntry(record, tool, new Masker())).line);
  change(host);
  return pipeline.call(replayRequest(entry, replayTarget(host.frames(), entry).tool, passwords));
}

describe('a replay', () => {
  test('sends the same key, with the password that is typed again', async () => {
    const args = { idempotencyKey: 'key-1', password: 'old' };
    const passwords = [{ pointer: '/password', value: 'new' }];
    expect(await replayed({ args }, { passwords })).toMatchObject({
      caller: 'replay',
      outcome: 'ok',
      args: { idempotencyKey: 'key-1', password: 'new' },
    });
  });

  test('repeats what was sent anyway, unless the schema has changed', async () => {
    const request = { args: { seats: 'two' }, skipValidation: true };
    const inputSchema = { ...BOOK.inputSchema, required: ['seats'] };
    const change = (host) => host.show([{ ...BOOK, inputSchema }]);
    expect((await replayed(request)).outcome).toBe('ok');
    expect((await replayed(request, { change })).outcome).toBe('invalid');
  });

  test("goes to its own frame's tool, and never to another origin's", () => {
    const tools = [
      toolOf({ name: 'book', frameId: '1', origin: 'https://ads.example' }),
      toolOf({ name: 'book', frameId: '2' }),
      toolOf({ name: 'book', frameId: '3' }),
    ];
    const target = (fields) => replayTarget([{ tools }], recordOf({ tool: 'book', ...fields }));
    expect(target({ frameId: '3' }).tool).toBe(tools[2]);
    expect(target({ frameId: '1' })).toEqual({ tool: undefined, candidates: tools.slice(1) });
    expect(target({ origin: `${ORIGIN}:8443` }).candidates).toEqual([]);
  });

  test('never sends an argument with a mask inside', async () => {
    const args = { dsn: 'db://ann:hunter2@host', seats: 2 };
    const passwords = [{ pointer: '/dsn', value: args.dsn }];
    expect((await replayed({ args })).args).toEqual({ seats: 2 });
    expect((await replayed({ args }, { passwords })).args).toEqual(args);
  });

  const PREVIEWS = { inputSchema: { type: 'object', properties: { dryRun: { type: 'boolean' } } } };
  test.each([
    ['a write that ended', {}, {}, 'write', []],
    ['a tool whose effect is unknown', {}, {}, 'unknown', ['unknown']],
    ['a call that was irreversible', { effect: 'irreversible' }, {}, 'write', ['irreversible']],
    ['a write that may have acted', { outcome: 'timeout' }, {}, 'write', ['repeat']],
    ['a write that was never sent', { outcome: 'cancelled', sent: false }, {}, 'write', []],
    ['a dry run', { dryRun: true, outcome: 'timeout' }, PREVIEWS, 'write', []],
    ['a dry run that the tool no longer has', { dryRun: true }, {}, 'write', ['real']],
  ])('knows the risks of %s', (_, entry, tool, effect, risks) => {
    expect(replayRisks(recordOf(entry), toolOf({ name: 'book', ...tool }), effect)).toEqual(risks);
  });
});

describe('copy as', () => {
  const HARD = JSON.parse(
    String.raw`{"text":"it's \"$HOME\" ${'`date`'} $(date) \\ !! \n\u001b\u009b\u202e\u2028 é","__proto__":{"a":1}}`,
  );
  const wordsOf = (command) =>
    execFileSync('sh', ['-c', `toolscope() { printf '%s\\0' "$@"; }; ${command}`], {
      encoding: 'utf8',
    })
      .split('\0')
      .slice(0, -1);

  test('a shell reads the command as it was meant', ({ skip }) => {
    skip(process.platform === 'win32', 'it needs a POSIX shell');
    const url = `${ORIGIN}/?a=1&b='2'#c`;
    const command = asCommand(recordOf({ url, tool: "it's", args: HARD }));
    const [verb, target, tool, json] = wordsOf(command);
    expect([verb, target, tool, JSON.parse(json)]).toEqual(['call', url, "it's", HARD]);
    expect(command).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  });

  test("the command trusts a frame's origin, and a name is never a flag", () => {
    expect(asCommand(recordOf({ origin: 'https://pay.example', tool: '--headed' }))).toBe(
      `toolscope call --trust https://pay.example -- ${ORIGIN}/ --headed '{}'`,
    );
  });

  test('a password is a placeholder', () => {
    const entry = toEntry(recordOf({ args: { password: 'hunter2' } }), {}, new Masker());
    expect(asCommand(entry)).toContain('{"password":"<password>"}');
  });

  const name = 'a"b';
  test.each([
    [
      'imperative',
      (execute, window) => ({
        getTools: async () => [
          { name, window: {} },
          { name, window, execute },
        ],
        executeTool: (tool, args) => tool.execute(args),
      }),
    ],
    [
      'polyfill',
      (execute) => ({
        getTools: async () => [{ name, execute }],
        executeTool: (tool, text) => tool.execute(JSON.parse(text)),
      }),
    ],
    [
      'agent-tools',
      (execute) => ({ callTool: (called, args) => called === name && execute(args) }),
    ],
    ['agent-tools', (execute) => [{ name, execute }]],
    ['agent-tools', (handler) => new Map([[name, { handler }]])],
    ['agent-tools', (handler) => ({ [name]: { handler } })],
  ])('the JavaScript calls a tool of the source %s (%#)', async (source, offer) => {
    const calls = [];
    const window = {};
    window.__agentTools = offer((args) => calls.push(args), window);
    const code = asJavaScript(recordOf({ source, tool: name, args: HARD }));
    const run = runInThisContext(`async (document, window) => { ${code} }`);
    await run({ modelContext: window.__agentTools }, window);
    expect(calls).toEqual([HARD]);
  });
});
