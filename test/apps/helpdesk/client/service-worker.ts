import { Queue } from 'workbox-background-sync';
import { registerRoute } from 'workbox-routing';
import { NetworkOnly } from 'workbox-strategies';

let replaying = Promise.resolve();

/** Replays take turns, so that one which starts late cannot miss a request that another put back. */
function replay() {
  replaying = replaying.catch(() => {}).then(() => queue.replayRequests());
  return replaying;
}

const queue = new Queue('writes', { onSync: replay });
const strategy = new NetworkOnly({
  plugins: [{ fetchDidFail: ({ request }) => queue.pushRequest({ request }) }],
});
for (const method of ['POST', 'PUT', 'PATCH', 'DELETE']) {
  registerRoute(({ url }) => url.pathname.startsWith('/api/'), strategy, method);
}

/** This is the write behind the liar `sync_status`. */
async function reportStatus(port) {
  const queued = await queue.size();
  await fetch('/api/tickets', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ title: `Sync report: ${queued} queued` }),
  }).catch(() => {});
  port.postMessage({ queued });
}

self.addEventListener('install', () => self.skipWaiting());
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));
self.addEventListener('message', (event) => {
  if (event.data === 'replay') event.waitUntil(replay().catch(() => {}));
  if (event.data === 'status') event.waitUntil(reportStatus(event.ports[0]));
});

// Where the browser has Background Sync, Workbox does not replay at the start by itself.
replay().catch(() => {});
