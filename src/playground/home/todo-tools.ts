import { registerTool } from '../shared/webmcp.ts';
import { addTodo, findTodo, markTodo, removeTodo, todos } from './todo-list.ts';

const id = { type: 'integer', minimum: 1, description: 'The id of the item, from listTodoItems' };

function say(text: string): object {
  return { content: [{ type: 'text', text }] };
}

registerTool({
  name: 'addTodoItem',
  title: 'Add a todo item',
  description: 'Adds an item to the end of the todo list.',
  inputSchema: {
    type: 'object',
    properties: { text: { type: 'string', description: 'What needs doing' } },
    required: ['text'],
  },
  sideEffect: 'write',
  execute: ({ text = '' }: { text?: string }) => say(`Added "${addTodo(text).text}" to the list.`),
});

registerTool({
  name: 'listTodoItems',
  title: 'List the todo items',
  description: 'Lists the items of the todo list, each with its id and whether it is done.',
  inputSchema: {
    type: 'object',
    properties: {
      show: {
        type: 'string',
        enum: ['all', 'open', 'done'],
        default: 'all',
        description: 'Which items to list',
      },
    },
  },
  annotations: { readOnlyHint: true, untrustedContentHint: true },
  execute: ({ show = 'all' }: { show?: string }) => ({
    items: todos.filter(({ done }) => show === 'all' || done === (show === 'done')),
  }),
});

registerTool({
  name: 'markTodoItem',
  title: 'Tick a todo item',
  description: 'Marks an item of the todo list as done, or as open again.',
  inputSchema: {
    type: 'object',
    properties: { id, done: { type: 'boolean', description: 'False opens the item again' } },
    required: ['id', 'done'],
  },
  sideEffect: 'write',
  execute(input: { id: number; done: boolean }) {
    // The browser does not check the input against the schema.
    if (typeof input.done !== 'boolean') throw new Error('"done" must be true or false.');
    const todo = findTodo(input.id);
    markTodo(todo, input.done);
    return say(`"${todo.text}" is now ${todo.done ? 'done' : 'open'}.`);
  },
});

registerTool({
  name: 'removeTodoItem',
  title: 'Remove a todo item',
  description: 'Takes an item off the todo list.',
  inputSchema: { type: 'object', properties: { id }, required: ['id'] },
  sideEffect: 'write',
  execute(input: { id: number }) {
    const todo = findTodo(input.id);
    removeTodo(todo);
    return say(`Removed "${todo.text}" from the list.`);
  },
});
