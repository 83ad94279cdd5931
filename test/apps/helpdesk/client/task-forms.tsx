import { useState } from 'react';
import { request } from './http.ts';
import { useWrite } from './queries.ts';

/** What a user of the helpdesk without tools works with. `id` is that of the ticket on the page. */
export function TaskForms({ id }) {
  const [title, setTitle] = useState('');
  const [found, setFound] = useState();
  const create = useWrite(() => ['POST', '/api/tickets', { title }]);
  const close = useWrite(() => ['PATCH', `/api/tickets/${id}`, { status: 'closed' }]);
  const file = (event) => {
    event.preventDefault();
    create.mutate(undefined, { onSuccess: () => setTitle('') });
  };
  const search = async ({ target }) =>
    setFound(await request('POST', '/api/tickets/search', { text: target.value }));
  return (
    <aside>
      <form onSubmit={file}>
        <label>
          The problem{' '}
          <input
            required
            maxLength={80}
            value={title}
            onChange={({ target }) => setTitle(target.value)}
          />
        </label>
        <button>File a ticket</button>
      </form>
      <input type="search" aria-label="Words of a title" onChange={search} />
      {found && <output>{found.length} found</output>}
      {id && <button onClick={() => close.mutate()}>Close</button>}
    </aside>
  );
}
