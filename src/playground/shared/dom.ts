/** Makes an element. Children that are strings stay text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function byId<Found extends Element = HTMLElement>(id: string): Found {
  return document.querySelector<Found>(`#${id}`)!;
}

/** A row of a list, with something at each end. */
export function line(start: Node | string, end: Node | string): HTMLElement {
  return element('li', { className: 'row' }, element('span', {}, start), element('span', {}, end));
}
