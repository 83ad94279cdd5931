const OUTLINE = { outline: '3px solid #d6249f', outlineOffset: '2px', boxShadow: '0 0 0 2px #fff' };
const SHOWN_MS = 4000;

let shown: Animation[] = [];

/** An animation draws the outline, so the page's markup and styles stay as they are. */
export function flash(elements: Element[]): boolean {
  for (const animation of shown) animation.cancel();
  const drawn = elements.filter((each) => each.checkVisibility({ visibilityProperty: true }));
  drawn[0]?.scrollIntoView({ block: 'center', inline: 'nearest' });
  shown = drawn.map((element) => element.animate([OUTLINE, OUTLINE], SHOWN_MS));
  return drawn.length > 0;
}
