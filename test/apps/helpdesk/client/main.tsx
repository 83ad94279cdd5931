import { QueryClientProvider, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import { request } from './http.ts';
import { Liars } from './liars.tsx';
import { AdminPage, LoginPage, LogoutPage, TicketPage, TicketsPage } from './pages.tsx';
import { query, queryClient } from './queries.ts';
import { Link, usePath } from './router.tsx';
import { TaskForms } from './task-forms.tsx';
import { HasTools } from './tool.ts';
import { BrowsingTools, StaffTools } from './ticket-tools.tsx';

function App() {
  const path = usePath();
  if (path === '/login') return <LoginPage />;
  if (path === '/logout') return <LogoutPage />;
  return <SignedIn path={path} />;
}

function SignedIn({ path }) {
  const { data: me } = useQuery(query('/api/me'));
  if (!me) return <p>Loading…</p>;
  return (
    <HasTools value={!me.bugs.includes('no-tools')}>
      <Desk path={path} {...me} />
    </HasTools>
  );
}

function Desk({ path, user, liars, bugs }) {
  const { data: tickets = [] } = useQuery({
    ...query('/api/tickets'),
    refetchInterval: bugs.includes('stale-page') ? false : 2000,
    refetchIntervalInBackground: true,
  });
  useEffect(() => {
    const timer = setInterval(() => {
      request('POST', '/api/presence', { path: location.pathname }).catch(() => {});
    }, 1000);
    return () => clearInterval(timer);
  }, []);

  const isAdmin = user.role === 'admin';
  const isStaff = user.role !== 'viewer';
  const id = /^\/tickets\/(\d+)$/.exec(path)?.[1];
  let page = <p>There is no such page.</p>;
  if (path === '/') page = <TicketsPage tickets={tickets} />;
  if (path === '/admin') page = isAdmin ? <AdminPage /> : <p>This page is for admins.</p>;
  if (id) page = <TicketPage key={id} id={id} isStaff={isStaff} />;
  return (
    <>
      <nav>
        <Link to="/">Tickets ({tickets.length})</Link> {isAdmin && <Link to="/admin">Admin</Link>}{' '}
        <Link to="/logout">Sign out</Link>
      </nav>
      <main>{page}</main>
      {bugs.includes('no-tools') && <TaskForms id={id} />}
      <BrowsingTools bugs={bugs} />
      {(isStaff || bugs.includes('viewer-deletes')) && <StaffTools bugs={bugs} />}
      {liars && <Liars />}
    </>
  );
}

createRoot(document.querySelector('#root')).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);

void navigator.serviceWorker.register('/sw.js');
void navigator.serviceWorker.ready.then(({ active }) => active.postMessage('replay'));
