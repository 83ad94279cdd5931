import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { createRegistry } from 'toolscope/kit';
import { stubWebMcp } from './tools.ts';

const SEARCH = { name: 'search', description: 'Searches the catalogue.', handler: () => 'first' };

let registered, reported, registry;
beforeEach(() => {
  registered = stubWebMcp();
  reported = [];
  vi.stubGlobal('reportError', (error) => reported.push(error.message));
  registry = createRegistry();
});
afterEach(() => vi.unstubAllGlobals());

const answerOf = async (name, input = {}) => {
  const { data, message } = await registered.get(name).execute(input);
  return data ?? message;
};

test('a slot runs the latest handler and refinement, on one registration', async () => {
  const upTo = (stock) => ({
    ...SEARCH,
    inputSchema: z.object({ n: z.number().refine((n) => n <= stock, 'Too many') }),
    handler: () => stock,
  });
  const slot = registry.createSlot();
  slot.set(upTo(1));
  const registration = registered.get('search');
  expect(await answerOf('search', { n: 2 })).toBe('/n: Too many');
  slot.set(upTo(5));
  expect(await answerOf('search', { n: 2 })).toBe(5);
  expect(registered.get('search')).toBe(registration);
});

test('a slot registers again when the contract changes, and can be set after it was cleared', () => {
  const slot = registry.createSlot();
  slot.set(SEARCH);
  slot.set({ ...SEARCH, inputSchema: z.object({ tea: z.enum(['green']) }) });
  expect(registered.get('search').inputSchema.properties.tea.enum).toEqual(['green']);
  slot.set({ ...SEARCH, name: 'find' });
  expect([...registered.keys()]).toEqual(['find']);
  slot.clear();
  expect([registered.size, registry.describeTools()]).toEqual([0, []]);
  slot.set({ ...SEARCH, name: 'find' });
  expect([[...registered.keys()], reported]).toEqual([['find'], []]);
});

test("a slot's tool is offered once, whether or not its registry is exposed", () => {
  const registerTool = vi.spyOn(document.modelContext, 'registerTool');
  registry.createSlot().set(SEARCH);
  const withdraw = registry.expose();
  registry.createSlot().set({ ...SEARCH, name: 'find' });
  withdraw();
  expect([registerTool.mock.calls.length, registered.size]).toEqual([2, 2]);
});

test('a broken contract is reported once, and the tool is back when it is fixed', () => {
  const slot = registry.createSlot();
  slot.set(SEARCH);
  for (let render = 0; render < 3; render++) {
    slot.set({ ...SEARCH, inputSchema: z.object({ day: z.date() }) });
  }
  expect([registered.size, reported]).toEqual([0, [expect.stringContaining('Date')]]);
  slot.set(SEARCH);
  expect(registered.size).toBe(1);
});

test('a slot holds its tool to the strict rules only if the registry names them', () => {
  createRegistry({ preset: 'strict' }).createSlot().set(SEARCH);
  expect(reported).toEqual([expect.stringContaining('name-namespaced')]);
});

test('slots wait their turn for a name that is taken, and say so', async () => {
  const [first, second, third, fourth] = ['first', 'second', 'third', 'fourth'].map((answer) => {
    const slot = registry.createSlot();
    slot.set({ ...SEARCH, handler: () => answer });
    return slot;
  });
  expect(await answerOf('search')).toBe('first');
  expect(reported).toEqual(Array(3).fill(expect.stringContaining('The name is taken')));
  second.clear();
  first.clear();
  expect(await answerOf('search')).toBe('third');
  third.clear();
  expect(await answerOf('search')).toBe('fourth');
  fourth.clear();
  expect(registered.size).toBe(0);
});

test('a name that changes hands within one update is no fault', async () => {
  const [leaving, coming] = [registry.createSlot(), registry.createSlot()];
  leaving.set(SEARCH);
  coming.set({ ...SEARCH, handler: () => 'second' });
  leaving.clear();
  expect([await answerOf('search'), reported]).toEqual(['second', []]);
});
