import { changeText, type Difference } from '../../../core/runs/evals/report/compare.ts';
import { meanCostText } from '../../../core/runs/evals/report/cost.ts';
import { intervalText, rateText } from '../../../core/runs/evals/report/rate.ts';
import {
  scoreOf,
  scoreText,
  tallyOf,
  unjudgedText,
} from '../../../core/runs/evals/report/report.ts';
import type { CaseResult } from '../../../core/runs/evals/report/report.ts';
import { columnName, comparisonOf, type Column } from '../../../core/runs/evals/report/table.ts';
import { colors, plainLine } from '../../output.ts';
import { tableRow, widthOf, type Piece } from './table-layout.ts';

const GAP = '   ';
const NAME_WIDTH = { least: 16, most: 48 };
const MOST_CELL_WIDTH = 28;

/** The cells of one column, from its heading down to its total. */
type Cells = Piece[][];

/** The table of cases by column. Columns that do not fit go into another table below. */
export function tableLines(columns: readonly Column[], width: number): string[] {
  const names: Cells = [
    [{ text: 'Case', paint: colors.bold }],
    ...columns[0]!.results.map(({ name }) => [{ text: plainLine(name) }]),
    [{ text: 'All cases', paint: colors.bold }],
  ];
  const groups: Cells[][] = [[]];
  for (const cells of columns.map((column) => cellsOf(column, columns))) {
    const last = groups.at(-1)!;
    if (last.length > 0 && roomFor([...last, cells]) + NAME_WIDTH.least > width)
      groups.push([cells]);
    else last.push(cells);
  }
  return groups.flatMap((group) => {
    const spare = Math.max(NAME_WIDTH.least, width - roomFor(group));
    const widths = [Math.min(widest(names, NAME_WIDTH.most), spare), ...group.map(cellWidth)];
    const rule = colors.dim(widths.map((each) => '─'.repeat(each)).join(GAP));
    const [head, ...rows] = names.map((name, row) =>
      tableRow([name, ...group.map((cells) => cells[row]!)], widths, GAP),
    );
    return [...head!, rule, ...rows.slice(0, -1).flat(), rule, ...rows.at(-1)!, ''];
  });
}

function cellsOf(column: Column, columns: readonly Column[]): Cells {
  const { results } = column;
  const comparison = comparisonOf(column, columns);
  const cells: Cells = [
    [{ text: plainLine(columnName(column)), paint: colors.bold }],
    ...results.map((result, row) => [
      {
        text: `${scoreText(result)}  ${intervalText(scoreOf(result))}`.trim(),
        paint: paintOf(result),
      },
      { text: unjudgedText(result), paint: colors.yellow },
      { text: meanCostText(result.trials), paint: colors.dim },
      changePiece(comparison?.cases[row]),
    ]),
    [
      { text: rateText(tallyOf(results)), paint: colors.bold },
      { text: meanCostText(results.flatMap(({ trials }) => trials)), paint: colors.dim },
      changePiece(comparison?.total),
    ],
  ];
  return cells.map((pieces) => pieces.filter(({ text }) => text !== ''));
}

function paintOf(result: CaseResult): Piece['paint'] {
  const { status, cause } = scoreOf(result);
  if (status === 'failed') return cause === 'wrong' ? colors.red : colors.yellow;
  return status === 'passed' ? colors.green : colors.dim;
}

function changePiece(difference: Difference = { change: 'unknown' }): Piece {
  const { change } = difference;
  const paint = change === 'better' ? colors.green : change === 'worse' ? colors.red : colors.dim;
  return { text: changeText(difference), paint };
}

const cellWidth = (cells: Cells): number => widest(cells, MOST_CELL_WIDTH);

const roomFor = (group: Cells[]): number =>
  group.reduce((sum, cells) => sum + GAP.length + cellWidth(cells), 0);

function widest(cells: Cells, most: number): number {
  return Math.min(
    most,
    cells.flat().reduce((width, { text }) => Math.max(width, widthOf(text)), 0),
  );
}
