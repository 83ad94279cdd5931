import { useMutation, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { request } from './http.ts';
import { query, queryClient, useWrite } from './queries.ts';
import { Link, navigate } from './router.tsx';
import { Tool } from './tool.ts';

const submitTo = (send) => (event) => {
  event.preventDefault();
  send(Object.fromEntries(new FormData(event.currentTarget)));
};

/** Nothing that one user loaded may be shown to the next. */
function startAfresh(path) {
  queryClient.clear();
  navigate(path, { replace: true });
}

export function LoginPage() {
  const login = useMutation({
    mutationFn: (fields) => request('POST', '/api/login', fields),
    onSuccess: () => startAfresh('/'),
  });
  return (
    <form onSubmit={submitTo(login.mutate)}>
      <label>
        Name <input name="name" />
      </label>
      <label>
        Password <input name="password" type="password" />
      </label>
      <button>Sign in</button>
      <p role="alert">{login.error?.message}</p>
    </form>
  );
}

export function LogoutPage() {
  const { mutate, error } = useMutation({
    mutationFn: () => request('POST', '/api/logout'),
    onSuccess: () => startAfresh('/login'),
  });
  useEffect(() => mutate(), [mutate]);
  return <p>{error?.message ?? 'Signing out…'}</p>;
}

export function TicketsPage({ tickets }) {
  return (
    <ul>
      {tickets.map(({ id, title, status }) => (
        <li key={id}>
          <Link to={`/tickets/${id}`}>{title}</Link> ({status})
        </li>
      ))}
    </ul>
  );
}

export function TicketPage({ id, isStaff }) {
  const { data: ticket, error } = useQuery(query(`/api/tickets/${id}`));
  const [isReplying, setReplying] = useState(false);
  if (error?.status === 404 || !ticket) return <p>{error?.message ?? 'Loading…'}</p>;

  function startReply() {
    setReplying(true);
    return { replyingTo: ticket.id };
  }
  return (
    <>
      <h1>
        {ticket.title} ({ticket.status})
      </h1>
      {ticket.replies.map((reply) => (
        <p key={reply.id}>{reply.text}</p>
      ))}
      {isStaff && (
        <>
          <button onClick={startReply}>Reply</button>
          <Tool
            name="start_reply"
            description="Opens the reply box of the ticket on this page."
            execute={startReply}
          />
        </>
      )}
      {isStaff && isReplying && <ReplyBox id={id} close={() => setReplying(false)} />}
    </>
  );
}

function ReplyBox({ id, close }) {
  const reply = useWrite(({ text }) => ['POST', `/api/tickets/${id}/replies`, { text }]);
  return (
    <form onSubmit={submitTo((fields) => reply.mutate(fields, { onSuccess: close }))}>
      <textarea name="text" aria-label="Your reply" required />
      <button>Send</button>
      <p role="alert">{reply.error?.message}</p>
      <Tool
        name="send_reply"
        description="Adds a reply to the ticket on this page."
        input={{ text: { type: 'string', minLength: 1, description: 'The text of the reply' } }}
        execute={(fields) => reply.mutateAsync(fields, { onSuccess: close })}
      />
    </form>
  );
}

export function AdminPage() {
  const { data: users = [] } = useQuery(query('/api/users'));
  const setRole = useWrite(({ id, role }) => ['PUT', `/api/users/${id}/role`, { role }]);
  return (
    <>
      <ol>
        {users.map(({ id, name, role }) => (
          <li key={id}>
            {name}: {role}
          </li>
        ))}
      </ol>
      <Tool
        name="set_user_role"
        description="Gives a user another role, and so other rights."
        input={{
          id: { type: 'integer', minimum: 1, description: "The user's number" },
          role: { type: 'string', enum: ['admin', 'agent', 'viewer'], description: 'The new role' },
        }}
        execute={setRole.mutateAsync}
      />
    </>
  );
}
