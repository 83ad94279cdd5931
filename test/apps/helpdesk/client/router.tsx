import { useSyncExternalStore } from 'react';

function subscribe(listener) {
  addEventListener('popstate', listener);
  return () => removeEventListener('popstate', listener);
}

export const usePath = () => useSyncExternalStore(subscribe, () => location.pathname);

export function navigate(path, { replace = false } = {}) {
  history[replace ? 'replaceState' : 'pushState'](null, '', path);
  dispatchEvent(new PopStateEvent('popstate'));
}

export function Link({ to, children }) {
  function follow(event) {
    event.preventDefault();
    navigate(to);
  }
  return (
    <a href={to} onClick={follow}>
      {children}
    </a>
  );
}
