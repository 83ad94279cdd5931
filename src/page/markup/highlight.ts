const OUTLINE = { outline: '3px solid #d6249f', outlineOffset: '2px', boxShadow: '0 0 0 2px #fff' };
const SHOWN_MS = 4000;

let shown: Animation | undefined;

/** An animation draws the outline, so the page's markup and styles stay as they are. */
export function flash(element: Element): boolean {
  shown?.cancel();
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  element.scrollIntoView({ block: 'center', inline: 'nearest' });
  shown = element.animate([OUTLINE, OUTLINE], SHOWN_MS);
  return true;
}
