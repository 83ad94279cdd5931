const graphemes = new Intl.Segmenter();
const WIDE = /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\ufe0f]/u;

interface Line {
  text: string;
  width: number;
}

/** A text for a table, which may be coloured once it is laid out. */
export interface Piece {
  text: string;
  paint?: (text: string) => string;
}

/** Two texts, each wrapped to a column of `width` terminal cells. */
export function sideBySide(left: string, right: string, width: number): string[] {
  return tableRow([[{ text: left }], [{ text: right }]], [width, width], ' │ ');
}

/** One row of a table. Each piece of a cell starts a line, and is wrapped to its column. */
export function tableRow(
  cells: readonly Piece[][],
  widths: readonly number[],
  gap: string,
): string[] {
  const columns = cells.map((pieces, at) =>
    pieces.flatMap(({ text, paint = String }) =>
      wrap(text, widths[at]!).map((line) => ({ ...line, text: paint(line.text) })),
    ),
  );
  const padded = (line: Line | undefined, at: number): string =>
    (line?.text ?? '') + ' '.repeat(Math.max(0, widths[at]! - (line?.width ?? 0)));
  return Array.from({ length: Math.max(...columns.map(({ length }) => length)) }, (_, index) =>
    columns
      .map((lines, at) => padded(lines[index], at))
      .join(gap)
      .trimEnd(),
  );
}

export function widthOf(text: string): number {
  return wrap(text, Infinity)[0]!.width;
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
