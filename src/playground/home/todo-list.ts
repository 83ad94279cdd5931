// The todo list as an app would have it without WebMCP. todo-tools.ts offers it to agents.
import { byId, element } from '../shared/dom.ts';

export interface Todo {
  id: number;
  text: string;
  done: boolean;
}

export const todos: Todo[] = [
  { id: 1, text: 'Open the playground', done: true },
  { id: 2, text: 'Call a tool from the panel', done: false },
];
let lastId = todos.length;

export function addTodo(text: string): Todo {
  if (text.trim() === '') throw new Error('The text of a todo item cannot be empty.');
  const todo = { id: ++lastId, text: text.trim(), done: false };
  todos.push(todo);
  draw();
  return todo;
}

export function findTodo(id: number): Todo {
  const todo = todos.find((each) => each.id === id);
  if (!todo) throw new RangeError(`There is no todo item with the id ${id}.`);
  return todo;
}

export function markTodo(todo: Todo, done: boolean): void {
  todo.done = done;
  byId<HTMLInputElement>(`todo-${todo.id}`).checked = done;
  drawCount();
}

export function removeTodo(todo: Todo): void {
  todos.splice(todos.indexOf(todo), 1);
  draw();
}

function draw(): void {
  byId('todos').replaceChildren(...todos.map(row));
  drawCount();
}

function drawCount(): void {
  const done = todos.filter((todo) => todo.done).length;
  byId('todo-count').textContent = todos.length
    ? `${done} of ${todos.length} done`
    : 'Nothing to do.';
}

function row(todo: Todo): HTMLElement {
  const box = element('input', { id: `todo-${todo.id}`, type: 'checkbox', checked: todo.done });
  box.addEventListener('change', () => markTodo(todo, box.checked));
  const remove = element(
    'button',
    { className: 'plain', ariaLabel: `Remove ${todo.text}` },
    'Remove',
  );
  remove.addEventListener('click', () => removeTodo(todo));
  return element('li', { className: 'row' }, element('label', {}, box, todo.text), remove);
}

byId('todo-form').addEventListener('submit', (event) => {
  event.preventDefault();
  const input = byId<HTMLInputElement>('todo-text');
  addTodo(input.value);
  input.value = '';
});
draw();
