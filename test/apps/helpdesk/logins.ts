import { randomUUID } from 'node:crypto';

const LIFETIME_SECONDS = { access: 300, refresh: 86_400 };

/** Logins are kept out of the database, so that signing in or refreshing never changes a dump. */
export function createLogins() {
  const logins = new Set();
  const find = (kind, cookies) => [...logins].find((login) => login[kind] === cookies[kind]);

  /** Gives the cookies of a new login. */
  function start(userId) {
    const tokens = { access: randomUUID(), refresh: randomUUID() };
    logins.add({ ...tokens, userId, expires: Date.now() + LIFETIME_SECONDS.access * 1000 });
    return Object.entries(tokens).map(([name, value]) => ({
      name,
      value,
      maxAge: LIFETIME_SECONDS[name],
    }));
  }

  return {
    start,
    userIdOf(cookies) {
      const login = find('access', cookies);
      return login?.expires > Date.now() ? login.userId : undefined;
    },
    /** A refresh cookie works once, so a client that loses the answer is signed out. */
    refresh(cookies) {
      const login = find('refresh', cookies);
      return logins.delete(login) ? start(login.userId) : undefined;
    },
    end(cookies) {
      logins.delete(find('refresh', cookies));
      return Object.keys(LIFETIME_SECONDS).map((name) => ({ name, value: '', maxAge: 0 }));
    },
    expire() {
      for (const login of logins) login.expires = 0;
    },
  };
}
