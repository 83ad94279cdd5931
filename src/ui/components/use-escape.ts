import { useEffect } from 'react';

/** Calls `stop` on Escape, wherever the focus is, for as long as the component's view is shown. */
export function useEscape(stop: (() => void) | undefined): void {
  useEffect(() => {
    if (!stop) return undefined;
    const onKeyDown = ({ key, isComposing, defaultPrevented, target }: KeyboardEvent): void => {
      // In a dialog or a search field, Escape closes or clears that.
      const isTaken = defaultPrevented || (target as Element).closest('dialog, [type="search"]');
      if (key === 'Escape' && !isComposing && !isTaken) stop();
    };
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, [stop]);
}
