import { useLayoutEffect, type RefObject } from 'react';

const NEAR_END_PX = 24;

/**
 * Keeps the end of a scroller's content in view while it grows, unless the user has scrolled up or
 * opened something to read. A new `restart` goes back to the end.
 */
export function useFollowEnd(ref: RefObject<HTMLElement | null>, restart: unknown): void {
  useLayoutEffect(() => {
    const scroller = ref.current!;
    const abort = new AbortController();
    const options = { signal: abort.signal, capture: true };
    let follows = true;
    let lastTop = 0;

    const onScroll = (): void => {
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) follows = true;
      else if (scrollTop < lastTop) follows = false;
      lastTop = scrollTop;
    };
    const onClick = ({ target }: Event): void => {
      // What opens should grow downwards from the click, not push it out of view.
      if ((target as Element).closest('[aria-expanded], summary')) follows = false;
      else if ((target as Element).closest('.run-end button')) follows = true;
    };
    const observer = new ResizeObserver(() => {
      if (follows) scroller.scrollTop = scroller.scrollHeight;
    });
    scroller.addEventListener('scroll', onScroll, { signal: abort.signal });
    scroller.addEventListener('click', onClick, options);
    observer.observe(scroller);
    observer.observe(scroller.firstElementChild!);
    return () => {
      abort.abort();
      observer.disconnect();
    };
  }, [ref, restart]);
}
