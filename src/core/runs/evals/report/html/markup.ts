/** HTML that is safe to write out, since only `html` makes it. */
class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type { Markup };

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** These are invisible, and some reorder the text around them. */
const HIDDEN = /(?![\t\n\r])[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu;

/** A template in which every value stays text, unless it is markup itself. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  const unindented = parts.map((part) => part.replace(/\n\s+/g, '\n'));
  return new Markup(unindented.reduce((all, part, at) => all + textOf(values[at - 1]) + part));
}

function textOf(value: Content): string {
  if (value === false || value === undefined) return '';
  if (value instanceof Markup) return value.text;
  if (typeof value === 'object') return value.map(textOf).join('');
  return String(value)
    .replace(HIDDEN, '\ufffd')
    .replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
