import 'fake-indexeddb/auto';
import { IDBFactory } from 'fake-indexeddb';
import { deleteDB } from 'idb';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../../src/core/limits.ts';
import { pack } from '../../../src/core/log/entry.ts';
import { filterRows } from '../../../src/core/log/rows.ts';
import { CallLog } from '../../../src/ui/features/log/call-log.ts';
import { recordOf } from '../../fakes/records.ts';

beforeEach(() => {
  vi.restoreAllMocks();
  globalThis.indexedDB = new IDBFactory();
});

async function openLog(limits = {}) {
  const channel = new BroadcastChannel(expect.getState().currentTestName);
  onTestFinished(() => channel.close());
  const log = new CallLog({ ...LIMITS, ...limits }, channel);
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

test('the log starts anew when its database is deleted under it', async () => {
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
