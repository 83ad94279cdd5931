import { inject } from 'vitest';
import { toolsHtml } from '../../e2e/support/site.ts';
import { test as base } from '../../e2e/support/test.ts';
import { startProxy } from './proxy.ts';

/** llama-server speaks each of these providers' APIs. */
export const APIS = ['openai', 'openai-responses', 'anthropic'];

export const test = base.extend({
  /** The real model behind a proxy: see proxy.ts. */
  model: async ({}, provide) => {
    const { origin, name, contextTokens, replyTokens } = inject('llama');
    const proxy = await startProxy(origin, replyTokens);
    const baseUrl = `${proxy.origin}/v1`;
    await provide(
      Object.assign(proxy, {
        name,
        flags: (provider = 'openai') => [
          '--provider',
          provider,
          '--base-url',
          baseUrl,
          '--model',
          name,
        ],
        settings: (provider = 'openai') => ({ provider, baseUrl, apiKey: '', model: name }),
        /** Text that is longer than the server's context. */
        overflow: 'Please add milk. '.repeat(contextTokens / 3),
        /** Makes the next replies a call or an answer, in this order, and leaves later ones free. */
        replyWith(...kinds) {
          proxy.choose = () => kinds.shift();
        },
      }),
    );
    proxy.close();
  },
});

/** With one tool, the outcome of a call does not depend on which tool the model picks. */
export const LIST_PAGE =
  toolsHtml(`name: 'addItem', description: 'Adds an item to the shopping list.',
  sideEffect: 'write',
  inputSchema: { type: 'object', properties: { item: { enum: ['milk', 'eggs'] } }, required: ['item'] },
  execute: ({ item }) => 'Item ' + (window.items ??= []).push(item) + ' is on the list.'`);

/** Asks for a reply that takes long enough to be stopped. */
export const LONG_ANSWER = 'Write a very long story about a dragon.';

/** The part of a request that holds the conversation, as text. */
export const historyIn = ({ body }) => JSON.stringify(body.messages ?? body.input);
