export class HttpError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

let refreshing;

/** A refresh cookie works once, so requests share one refresh, and tabs and workers take turns. */
function refresh() {
  refreshing ??= navigator.locks
    .request('refresh', () => fetch('/api/auth/refresh', { method: 'POST' }))
    .finally(() => (refreshing = undefined));
  return refreshing;
}

export async function request(method, url, body) {
  const send = () =>
    fetch(url, {
      method,
      ...(body && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }),
    });
  let response = await send();
  if (response.status === 401 && url !== '/api/login' && (await refresh()).ok) {
    response = await send();
  }
  const json = await response.json();
  if (!response.ok) throw new HttpError(response.status, json.error);
  return json;
}
