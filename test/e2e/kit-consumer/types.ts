// Compiled against the built package by kit.test.ts, and never run.
import { createRegistry, defineTool, fail, ok, type Tool } from 'toolscope/kit';
import { isExactly } from './exactly.js';

const CONTRACT = { name: 'a.b', description: '', scope: 'a', sideEffect: 'write' } as const;

const book = defineTool({
  ...CONTRACT,
  inputSchema: {
    type: 'object',
    properties: {
      seat: { enum: ['aisle', 'window'] },
      guests: { type: 'array', items: { $ref: '#/$defs/guest' } },
      note: { type: ['string', 'null'] },
      bags: { type: 'integer', default: 1 },
    },
    required: ['seat', 'guests'],
    additionalProperties: false,
    $defs: {
      guest: { type: 'object', properties: { age: { type: 'number' } }, required: ['age'] },
    },
  },
  async handler(input, { signal }) {
    isExactly<'aisle' | 'window'>()(input.seat, true);
    isExactly<number>()(input.guests[0].age, true);
    isExactly<string | null | undefined>()(input.note, true);
    isExactly<number | undefined>()(input.bags, true);
    isExactly<AbortSignal>()(signal, true);
    // @ts-expect-error: the schema is closed
    console.log(input.meal);
    return input.bags ? ok({ price: 1 }) : fail('no_bags', 'Bring a bag');
  },
});

const answer = await book.call({ seat: 'aisle', guests: [] });
if (answer.status === 'ok') isExactly<number>()(answer.data.price, true);
else isExactly<string>()(answer.code, true);

// @ts-expect-error: not one of the seats
await book.call({ seat: 'roof', guests: [] });
// @ts-expect-error: guests is required
await book.call({ seat: 'aisle' });

// A schema that TypeScript knows little of, as from a JSON file, still makes a tool.
const loose = { type: 'object', properties: { id: { type: 'string' } } };
const find = createRegistry({ store: new Map(), capabilities: async () => ['a'] }).defineTool({
  ...CONTRACT,
  inputSchema: loose,
  handler(input) {
    isExactly<unknown>()(input.id, true);
    return 'found';
  },
});

// @ts-expect-error: not an effect
defineTool({ ...CONTRACT, sideEffect: 'delete', inputSchema: {}, handler() {} });

export const tools: Tool[] = [book, find];
