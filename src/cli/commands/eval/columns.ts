const graphemes = new Intl.Segmenter();
const WIDE = /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\ufe0f]/u;

interface Line {
  text: string;
  width: number;
}

/** Two texts, each wrapped to a column of `width` terminal cells. */
export function sideBySide(left: string, right: string, width: number): string[] {
  const [lefts, rights] = [wrap(left, width), wrap(right, width)];
  return Array.from({ length: Math.max(lefts.length, rights.length) }, (_, index) => {
    const { text = '', width: used = 0 } = lefts[index] ?? {};
    return `${text}${' '.repeat(width - used)} │ ${rights[index]?.text ?? ''}`.trimEnd();
  });
}

/** Breaks after a comma, a bracket or a space, and inside a piece only if it fills a line. */
function wrap(text: string, width: number): Line[] {
  const lines: Line[] = [{ text: '', width: 0 }];
  for (const piece of text.split(/(?<=[,( ])/)) {
    const cells = [...graphemes.segment(piece)].map(({ segment }) => ({
      text: segment,
      width: WIDE.test(segment) ? 2 : 1,
    }));
    const whole = { text: piece, width: cells.reduce((sum, cell) => sum + cell.width, 0) };
    for (const part of whole.width <= width ? [whole] : cells) {
      if (lines.at(-1)!.width + part.width > width) lines.push({ text: '', width: 0 });
      lines.at(-1)!.text += part.text;
      lines.at(-1)!.width += part.width;
    }
  }
  return lines;
}
