// Compiled against the built package by kit.test.ts, and never run.
import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { type } from 'arktype';
import { createRegistry, defineTool, fail, ok, type Tool } from 'toolscope/kit';
import { useTool } from 'toolscope/kit/react';
import * as v from 'valibot';
import { z } from 'zod';
import { isExactly } from './exactly.js';

const NAMED = { name: 'search', description: '' };
const registry = createRegistry({ preset: 'recommended' });
const inputSchema = z.object({
  day: z.iso.date().transform((text) => new Date(text)),
  limit: z.number().default(10),
});
const outputSchema = z.object({ kind: z.enum(['tea', 'pot']), total: z.number().default(0) });

const search = registry.defineTool({
  ...NAMED,
  inputSchema,
  outputSchema,
  async handler(input) {
    isExactly<{ day: Date; limit: number }>()(input, true);
    return input.limit ? ok({ kind: 'tea' }) : fail('none', 'Ask for one or more');
  },
});
const answer = await search.call({ day: '2030-01-31' });
if (answer.status === 'ok') isExactly<{ kind: 'tea' | 'pot'; total: number }>()(answer.data, true);
// @ts-expect-error: a caller sends the text
await search.call({ day: new Date() });
registry.defineTool({ ...NAMED, outputSchema, handler: () => ({ kind: 'pot' }) });
// @ts-expect-error: not one of the kinds
registry.defineTool({ ...NAMED, outputSchema, handler: () => ({ kind: 'cup' }) });
// @ts-expect-error: the strict rules ask for a scope and an effect
defineTool({ ...NAMED, inputSchema, handler() {} });

const plain = registry.defineTool({ ...NAMED, handler: () => ({ total: 1 }) });
const described = registry.defineTool({
  ...NAMED,
  outputSchema: { type: 'object' },
  handler: (input) => ({ total: Object.keys(input).length }),
});
for (const each of [await plain.call({}), await described.call({})]) {
  if (each.status === 'ok') isExactly<number>()(each.data.total, true);
}
registry.defineTool({
  ...NAMED,
  outputSchema: z.object({ kinds: z.array(z.enum(['tea'])) }),
  handler: async () => ({ kinds: ['tea'] }),
});

declare const fetched: Promise<unknown>;
registry.defineTool({ ...NAMED, handler: () => fetched });
registry.defineTool({ ...NAMED, handler: (input) => input.anything });

const withValibot = registry.defineTool({
  ...NAMED,
  inputSchema: toStandardJsonSchema(v.object({ limit: v.optional(v.number(), 10) })),
  handler: ({ limit }) => isExactly<number>()(limit, true),
});
await withValibot.call({});

const withArktype = registry.defineTool({
  ...NAMED,
  inputSchema: type({ limit: 'number = 10' }),
  outputSchema: type({ total: 'number' }),
  handler({ limit }) {
    isExactly<number>()(limit, true);
    return { total: limit };
  },
});
await withArktype.call({});

// Converted by hand, it is plain JSON Schema, so no default is promised.
registry.defineTool({
  ...NAMED,
  inputSchema: z.toJSONSchema(inputSchema, { io: 'input' }),
  handler: ({ limit }) => isExactly<unknown>()(limit, true),
});

export function Search(): null {
  useTool({ ...NAMED, handler: () => 'no parameters' });
  useTool(
    {
      ...NAMED,
      inputSchema,
      outputSchema,
      async handler({ day }) {
        isExactly<Date>()(day, true);
        return { kind: 'tea' };
      },
    },
    { registry, enabled: false },
  );
  useTool({
    ...NAMED,
    inputSchema: { type: 'object', properties: { q: { type: 'string' } }, required: ['q'] },
    handler: ({ q }) => isExactly<string>()(q, true),
  });
  // @ts-expect-error: the result has no kind
  useTool({ ...NAMED, outputSchema, handler: () => ok({ total: 1 }) });
  return null;
}

export const tools: Tool[] = [search, withValibot, withArktype];
