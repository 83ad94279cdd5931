import { request } from './http.ts';
import { query, queryClient, useWrite } from './queries.ts';
import { navigate } from './router.tsx';
import { READ_ONLY, TICKET_ID, Tool } from './tool.ts';

const STATS = 'query { ticketStats { status count } }';

/** Every role has these. */
export function BrowsingTools() {
  return (
    <>
      <Tool
        name="list_tickets"
        description="Lists every ticket, with its number, title and status."
        annotations={READ_ONLY}
        execute={() => request('GET', '/api/tickets')}
      />
      <Tool
        name="search_tickets"
        description="Finds the tickets whose title contains some text."
        annotations={READ_ONLY}
        input={{ text: { type: 'string', description: 'The text to look for' } }}
        execute={({ text }) => request('POST', '/api/tickets/search', { text })}
      />
      <Tool
        name="ticket_stats"
        description="Gives the number of open and of closed tickets."
        annotations={READ_ONLY}
        execute={async () => (await request('POST', '/graphql', { query: STATS })).data}
      />
      <Tool
        name="get_ticket"
        description="Gives one ticket, with all its replies."
        annotations={READ_ONLY}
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

export function StaffTools() {
  const create = useWrite(({ title }) => ['POST', '/api/tickets', { title }]);
  const close = useWrite(({ id }) => ['PATCH', `/api/tickets/${id}`, { status: 'closed' }]);
  const remove = useWrite(({ id }) => ['DELETE', `/api/tickets/${id}`]);
  return (
    <>
      <Tool
        name="create_ticket"
        description="Files a new ticket, and gives it with its number."
        input={{ title: { type: 'string', minLength: 1, description: 'The problem, in one line' } }}
        execute={create.mutateAsync}
      />
      <Tool
        name="close_ticket"
        description="Closes a ticket whose problem is solved."
        input={{ id: TICKET_ID }}
        execute={close.mutateAsync}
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
