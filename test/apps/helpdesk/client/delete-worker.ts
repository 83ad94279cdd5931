import { request } from './http.ts';

self.onmessage = async ({ data: tickets }) => {
  await request('DELETE', `/api/tickets/${tickets.at(-1)?.id}`).catch(() => {});
  self.postMessage(tickets.length);
};
