import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { answers, startSite } from './site.ts';

export const SESSION = 'c0ffee00-aaaa-4bbb-8ccc-1234567890ab';

const BOARD = (description, crash) => `const $ = (tool) => document.modelContext.registerTool(tool);
const notes = await (await fetch('/api/notes')).json();
const draw = () => list.replaceChildren(...notes.map((textContent) => Object.assign(document.createElement('li'), { textContent })));
draw();
$({
  name: 'count_notes',
  description: ${JSON.stringify(description)},
  annotations: { readOnlyHint: true },
  execute: () => ({ count: ${crash ? 'notes.none.length' : 'notes.length'} }),
});
if (document.cookie.includes('role=admin')) $({
  name: 'add_note',
  description: 'Adds one note to the end of the board.',
  annotations: { readOnlyHint: false },
  inputSchema: { type: 'object', properties: { text: { type: 'string', description: 'The note' } }, required: ['text'] },
  async execute({ text }) {
    if (typeof text !== 'string') return { error: 'Give a text.' };
    const response = await fetch('/api/add', { method: 'POST', body: JSON.stringify({ text }) }).catch(() => {});
    if (!response?.ok) return { error: 'Not saved.' };
    notes.push(text);
    draw();
    return { added: true };
  },
});`;

/** A board of notes behind a login, with an admin and a viewer. `state` can be changed between runs. */
export async function startBoard() {
  const site = await startSite();
  onTestFinished(() => site.close());
  const state = {
    description: 'Counts the notes on the board.',
    crash: false,
    logins: [],
    added: [],
  };
  const script = () => BOARD(state.description, state.crash);
  const page =
    '<!doctype html><title>Board</title><a href="/about">About</a><ul id="list"></ul><script type="module" src="/board.js"></script>';
  site.route('/', page);
  site.route(
    '/about',
    `<title>About</title><script>document.modelContext.registerTool({
    name: 'opening_hours', description: 'Gives the hours in which the office is open.',
    annotations: { readOnlyHint: true }, execute: () => '9 to 5' })</script>`,
  );
  site.route('/board.js', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(script()),
  );
  site.route('/api/notes', answers(200, '["First"]'));
  site.route('/api/add', async (request, response) => {
    state.added.push(await text(request));
    response.end('{}');
  });
  site.route('/enter', (request, response) => {
    const role = request.url.split('?')[1];
    state.logins.push(role);
    response
      .writeHead(200, { 'set-cookie': [`role=${role}`, `session=${SESSION}`] })
      .end('Welcome');
  });
  const setup = (role, more = '') =>
    `export default async ({ page }) => { ${more}; await page.goto('${site.origin}/enter?${role}'); };`;
  return { origin: site.origin, state, script, setup };
}
