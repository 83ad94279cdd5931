import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ProbedPage } from '../../src/core/calls/host/probed-page.ts';
import { toolsPerFrame } from '../../src/core/calls/host/share-limit.ts';
import { CHUNK_SIZE, fromChunks, toChunks } from '../../src/core/calls/protocol/wire.ts';

const STATE = {
  omitted: 0,
  refusals: [],
  notices: [],
  api: 'on',
  late: false,
  loading: false,
  position: '',
  name: '',
};
const wireTool = (id, name) => ({ id, source: 'imperative', descriptor: JSON.stringify({ name }) });
const tools = (added, removed = []) => ({ type: 'tools', added, removed, ...STATE });

function twoFrames() {
  const page = new ProbedPage();
  const origins = ['https://top.example', 'https://frame.example'];
  page.setDocuments(
    origins.map((origin, index) => ({
      frameId: `${index}`,
      parentId: index ? '0' : undefined,
      documentId: origin,
      url: origin,
      origin,
    })),
  );
  const [top, frame] = origins.map((origin) => {
    const heard = [];
    const receive = page.connect(
      origin,
      fromChunks((message) => heard.push(message)),
    );
    return {
      heard,
      receive,
      say: (message) => toChunks(message).forEach((chunk) => receive(chunk)),
    };
  });
  return { page, top, frame };
}

test('a message of any length arrives whole, even where a chunk ends inside a character', () => {
  for (const pad of ['', 'x']) {
    const message = { text: pad + '😀'.repeat(CHUNK_SIZE) };
    const received = [];
    const chunks = toChunks(message);
    chunks.forEach(fromChunks((whole) => received.push(whole.text === message.text)));
    expect(chunks.every((chunk) => chunk.length <= CHUNK_SIZE)).toBe(true);
    expect(received).toEqual([true]);
  }
});

test('a result arrives as it was, whatever it holds', () => {
  const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('', '\n', '{}\n"\ud83d'));
  fc.assert(
    fc.property(fc.option(texts, { nil: undefined }), texts, (text, note) => {
      const message = { type: 'ended', execution: { kind: 'returned', text, note } };
      const received = [];
      toChunks(message).forEach(fromChunks((whole) => received.push(whole)));
      expect(received).toEqual([message]);
    }),
    { seed: 7 },
  );
});

test('any run of changes gives the sorted list of what is left', () => {
  const step = fc.record({
    add: fc.array(fc.stringMatching(/^[a-z]{1,3}$/)),
    remove: fc.array(fc.nat(30)),
  });
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      const { page, top } = twoFrames();
      const model = new Map();
      let next = 0;
      for (const { add, remove } of steps) {
        for (const id of remove) model.delete(String(id));
        const added = add.map(
          (name) => (model.set(String(next), name), wireTool(String(next++), name)),
        );
        top.say(tools(added, remove.map(String)));
      }
      expect(page.frames()[0].tools.map(({ name }) => name)).toEqual(
        [...model.values()].toSorted((a, b) => a.localeCompare(b)),
      );
    }),
    { seed: 7 },
  );
});

test("whatever a frame says, it touches neither another frame's tools nor its call", async () => {
  const anyOr = (value) =>
    fc.oneof({ weight: 6, arbitrary: value }, { weight: 1, arbitrary: fc.jsonValue() });
  const fields = fc.constantFrom(
    'name',
    'title',
    'inputSchema',
    'annotations',
    'sideEffect',
    'origin',
    'id',
    '__proto__',
  );
  const descriptor = fc
    .dictionary(fields, fc.oneof(fc.string(), fc.jsonValue()))
    .map((each) => JSON.stringify(each));
  const tool = fc.record({
    id: anyOr(fc.constantFrom('1', '2')),
    source: anyOr(fc.constant('polyfill')),
    descriptor: anyOr(descriptor),
  });
  const message = fc.record({
    type: anyOr(
      fc.constantFrom(
        'hello',
        'tools',
        'ended',
        'waiting',
        'submitted',
        'navigated',
        'answer',
        'observed',
      ),
    ),
    protocol: anyOr(fc.constant(1)),
    added: anyOr(fc.array(tool, { maxLength: 3 })),
    removed: anyOr(fc.constant(['1'])),
    execution: anyOr(fc.constant({ kind: 'returned', text: 'forged' })),
    args: anyOr(fc.json()),
    tool,
  });

  let forgedTools = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(message, fc.string())), async (messages) => {
      const { page, top, frame } = twoFrames();
      page.onObservedCall(({ tool }) => expect(tool.origin).toBe('https://frame.example'));
      top.say(tools([wireTool('1', 'honest')]));
      const before = page.frames()[0];
      const call = page.call(before.tools[0], {}, { signal: new AbortController().signal });
      const { id } = top.heard.at(-1);

      for (const each of messages) {
        if (typeof each === 'string') frame.receive(each);
        else frame.say({ ...STATE, durationMs: 1, target: '_top', id, ...each });
      }
      top.say({ type: 'ended', id, execution: { kind: 'returned', text: 'true' } });
      expect(await call).toEqual({ kind: 'returned', text: 'true' });
      expect(page.frames()[0]).toEqual(before);
      for (const { origin, frameId, name, description } of page.frames()[1].tools) {
        expect([origin, frameId, typeof name, typeof description]).toEqual([
          'https://frame.example',
          '1',
          'string',
          'string',
        ]);
        forgedTools++;
      }
    }),
    { seed: 7, numRuns: 300 },
  );
  expect(forgedTools).toBeGreaterThan(10);
});

test.for([
  [[4000, 6000], 10_000],
  [[10, 10_000], 9990],
  [[9000, 100, 9000], 4950],
])('frames with %j tools may each list %i', ([counts, limit]) => {
  expect(toolsPerFrame(counts)).toBe(limit);
});
