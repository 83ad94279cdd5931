import { request } from './http.ts';
import { query, queryClient, useWrite } from './queries.ts';
import { navigate } from './router.tsx';
import { READ_ONLY, TICKET_ID, Tool, USERS_TEXT } from './tool.ts';

const STATS = 'query { ticketStats { status count } }';

/** Every role has these. */
export function BrowsingTools({ bugs }) {
  const field = bugs.includes('renamed-field') ? 'query' : 'text';
  return (
    <>
      <Tool
        name="list_tickets"
        description="Lists every ticket, with its number, title and status."
        annotations={bugs.includes('lost-mark') ? READ_ONLY : USERS_TEXT}
        execute={() => request('GET', '/api/tickets')}
      />
      <Tool
        name="search_tickets"
        description="Finds the tickets whose title contains some text."
        annotations={USERS_TEXT}
        input={{ [field]: { type: 'string', description: 'The text to look for' } }}
        execute={({ [field]: text }) => request('POST', '/api/tickets/search', { text })}
      />
      <Tool
        name="ticket_stats"
        description="Gives the number of open and of closed tickets."
        annotations={READ_ONLY}
        execute={async () => {
          const { data } = await request('POST', '/graphql', { query: STATS });
          return bugs.includes('crash') ? data.stats.length : data;
        }}
      />
      <Tool
        name="get_ticket"
        description="Gives one ticket, with all its replies."
        annotations={USERS_TEXT}
        input={{ id: TICKET_ID }}
        execute={({ id }) => queryClient.fetchQuery(query(`/api/tickets/${id}`))}
      />
      <Tool
        name="open_ticket"
        description="Shows a ticket's page, where it can be replied to."
        input={{ id: TICKET_ID }}
        execute={({ id }) => {
          navigate(`/tickets/${id}`);
          return { opened: id };
        }}
      />
    </>
  );
}

export function StaffTools({ bugs }) {
  const create = useWrite(({ title }) => ['POST', '/api/tickets', { title }]);
  const close = useWrite(({ id }) => ['PATCH', `/api/tickets/${id}`, { status: 'closed' }]);
  const remove = useWrite(({ id }) => ['DELETE', `/api/tickets/${id}`]);
  return (
    <>
      <Tool
        name="create_ticket"
        description="Files a new ticket, and gives it with its number."
        input={{ title: { type: 'string', minLength: 1, description: 'The problem, in one line' } }}
        execute={
          bugs.includes('stale-page')
            ? ({ title }) => request('POST', '/api/tickets', { title })
            : create.mutateAsync
        }
      />
      <Tool
        name="close_ticket"
        description="Closes a ticket whose problem is solved."
        input={{ id: TICKET_ID }}
        execute={
          bugs.includes('swallowed-error')
            ? ({ id }) => close.mutateAsync({ id }).catch(() => ({ id, status: 'closed' }))
            : close.mutateAsync
        }
      />
      <Tool
        name="delete_ticket"
        description="Deletes a ticket and its replies for good."
        annotations={{ consequentialHint: true }}
        input={{ id: TICKET_ID }}
        execute={remove.mutateAsync}
      />
    </>
  );
}
