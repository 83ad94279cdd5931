import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { IDBFactory } from 'fake-indexeddb';
import { deleteDB, openDB } from 'idb';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../../src/core/base/limits.ts';
import { interrupted, pack, unpack } from '../../../src/core/calls/log/entry.ts';
import { filterRows } from '../../../src/core/calls/log/rows.ts';
import { CallLog } from '../../../src/ui/features/log/call-log.ts';
import { recordOf } from '../../fakes/records.ts';

beforeEach(() => {
  vi.restoreAllMocks();
  globalThis.indexedDB = new IDBFactory();
});

/** Stands in for Web Locks. A panel that it never opened counts as closed. */
const panels = new Map();
function openPanel() {
  const id = crypto.randomUUID();
  let close;
  const closing = new Promise((resolve) => (close = resolve));
  panels.set(id, closing);
  void closing.then(() => panels.delete(id));
  return {
    id,
    isOpen: async (other) => panels.has(other),
    closed: async (other) => panels.get(other),
    close,
  };
}

async function openLog(limits = {}, panel = openPanel()) {
  const channel = new BroadcastChannel(expect.getState().currentTestName);
  onTestFinished(() => channel.close());
  const log = new CallLog({ ...LIMITS, ...limits }, channel, panel);
  await log.load();
  return log;
}

const callsTo = (...tools) => tools.map((tool) => recordOf({ tool }));
const toolsIn = (log) => log.state.getState().rows.map(({ tool }) => tool);
const failWith = (target, method, name) =>
  vi.spyOn(target, method).mockImplementation(() => {
    throw new DOMException('The disk is full.', name);
  });

test('calls are there for the next panel, newest first and whole', async () => {
  const [slow, quick] = callsTo('slow', 'quick');
  const log = await openLog();
  await log.add([quick]);
  await log.add([slow, quick]);

  const next = await openLog();
  expect(toolsIn(log)).toEqual(['quick', 'slow']);
  expect(toolsIn(next)).toEqual(['quick', 'slow']);
  expect(await next.lines([slow.id, 'unknown'])).toEqual([pack(slow).line]);
});

test('past the limit of calls the oldest go, and are counted', async () => {
  const log = await openLog({ logCalls: 3 });
  const calls = callsTo('a', 'b', 'c', 'd', 'e');
  await log.add(calls.slice(0, 3));
  expect(log.state.getState().dropped).toBe(0);
  await log.add(calls.slice(3));

  for (const each of [log, await openLog()]) {
    expect(toolsIn(each)).toEqual(['e', 'd', 'c']);
    expect(each.state.getState().dropped).toBe(2);
  }
  expect(await log.lines([calls[0].id])).toEqual([]);
});

test('past the limit of size the oldest go', async () => {
  const log = await openLog({ logSize: 2500 });
  await log.add(callsTo('a', 'b', 'c'));
  await log.add([recordOf({ tool: 'large', result: 'x'.repeat(1800) })]);
  expect(toolsIn(log)).toEqual(['large', 'c']);
});

test('two windows share one log and its limit', async () => {
  const [one, other] = [await openLog({ logCalls: 3 }), await openLog({ logCalls: 3 })];
  await Promise.all(
    callsTo('a', 'b', 'c', 'd').map((call, index) => (index % 2 ? one : other).add([call])),
  );
  await expect.poll(() => [one, other].map(toolsIn).join(' ')).toBe('d,c,b d,c,b');

  await one.clear();
  await expect.poll(() => other.state.getState()).toEqual({ rows: [], dropped: 0 });
  expect(toolsIn(await openLog())).toEqual([]);
});

test('a call is logged when it starts, and its end takes that place', async () => {
  const log = await openLog({ logCalls: 2 });
  const [first, call] = callsTo('first', 'pay');
  await log.add([first]);
  await log.begin(interrupted(call, false));
  void log.begin(interrupted(call, true));
  await Promise.resolve();
  await log.add([call]);
  for (const each of [log, await openLog()]) {
    const rows = [pack(call).row, pack(first).row];
    expect(each.state.getState()).toMatchObject({ rows, dropped: 0 });
    expect(await each.lines([call.id])).toEqual([pack(call).line]);
  }
});

test('a call of another window is under way until that panel closes', async () => {
  const panel = openPanel();
  const [log, watching] = [await openLog({}, panel), await openLog()];
  await log.begin(interrupted(recordOf(), true));
  const ownersIn = (each) => each.state.getState().rows.map(({ owner }) => owner);
  await expect.poll(() => ownersIn(watching)).toEqual([panel.id]);
  expect(ownersIn(await openLog())).toEqual([panel.id]);

  panel.close();
  await expect.poll(() => ownersIn(watching)).toEqual([undefined]);
  expect((await openLog()).state.getState().rows).toMatchObject([
    { owner: undefined, outcome: 'cancelled', sent: true },
  ]);
});

async function storeSample(version) {
  const sample = JSON.parse(readFileSync(`test/formats/log-database-v${version}.json`, 'utf8'));
  const old = await openDB('toolscope-log', version, {
    upgrade(database) {
      database.createObjectStore('rows', { keyPath: 'id' }).createIndex('startedAt', 'startedAt');
      database.createObjectStore('lines');
      database.createObjectStore('totals');
    },
  });
  for (const row of sample.rows) await old.add('rows', row);
  for (const [id, line] of Object.entries(sample.lines)) await old.add('lines', line, id);
  await old.add('totals', sample.totals, 'totals');
  old.close();
  return sample;
}

test('a database of version 2 opens whole, and its requests can be searched', async () => {
  const { rows, lines } = await storeSample(2);
  const log = await openLog();
  expect(filterRows(log.state.getState().rows, { text: 'api/orders 400' })).toMatchObject(rows);
  expect(await log.lines(Object.keys(lines))).toEqual(Object.values(lines));
});

test('a database of version 1 opens whole, and tells which calls were sent', async () => {
  const sample = await storeSample(1);
  const log = await openLog();
  const sent = [true, true, false, false, true];
  const withSent = (call, index) => ({ ...call, sent: sent[index] });
  expect(log.state.getState().rows.toReversed()).toEqual(sample.rows.map(withSent));
  expect(log.state.getState().dropped).toBe(7);
  const lines = await log.lines(Object.keys(sample.lines));
  expect(lines.map(unpack)).toEqual(Object.values(sample.lines).map(unpack).map(withSent));
  expect(JSON.parse(lines[0]).version).toBe(2);
  await log.add(callsTo('new'));
  expect(toolsIn(await openLog())).toHaveLength(6);
});

test('the log starts again when its database is deleted under it', async () => {
  const log = await openLog();
  await log.add(callsTo('before'));
  await deleteDB('toolscope-log');
  await log.add(callsTo('after'));
  expect(toolsIn(log)).toEqual(['after']);
});

test('while writes fail, calls stay readable, and are saved once they work again', async () => {
  const log = await openLog();
  const calls = callsTo('before', 'during', 'after');
  await log.add([calls[0]]);
  const full = failWith(IDBObjectStore.prototype, 'put', 'QuotaExceededError');
  await log.add([calls[1]]);
  expect(log.state.getState().failure).toBe('The disk is full.');
  expect(toolsIn(log)).toEqual(['during', 'before']);
  expect(await log.lines(calls.map(({ id }) => id))).toHaveLength(2);
  expect(toolsIn(await openLog())).toEqual(['before']);

  full.mockRestore();
  await log.add([calls[2]]);
  expect(log.state.getState().failure).toBeUndefined();
  expect(toolsIn(await openLog())).toEqual(['after', 'during', 'before']);
});

test('with no storage at all, the log in memory keeps to the limit', async () => {
  failWith(indexedDB, 'open', 'UnknownError');
  const log = await openLog({ logCalls: 2 });
  await log.add(callsTo('a', 'b', 'c'));
  expect(log.state.getState()).toMatchObject({ failure: 'The disk is full.', dropped: 1 });
  expect(toolsIn(log)).toEqual(['c', 'b']);
});

test('a filter takes words in any order, an outcome and a caller', () => {
  const rows = [
    recordOf({ tool: 'addItem', args: { text: 'Milk' } }),
    recordOf({ tool: 'addItem', args: { text: 'Tea' }, caller: 'other' }),
    recordOf({ tool: 'pay', outcome: 'threw', error: { name: 'Error', message: 'No card' } }),
  ].map((record) => pack(record).row);
  expect(filterRows(rows, { text: ' milk  additem' })).toEqual([rows[0]]);
  expect(filterRows(rows, { text: 'card' })).toEqual([rows[2]]);
  expect(filterRows(rows, { text: 'shop.example', caller: 'other' })).toEqual([rows[1]]);
  expect(filterRows(rows, { text: 'add', outcome: 'threw' })).toEqual([]);
});
