import { overridesOf, subjectName } from '../../../../agent/wording/overrides.ts';
import { totalText } from '../compare.ts';
import { COST_NOTE, totalCostText } from '../cost.ts';
import { INTERVAL_NOTE } from '../rate.ts';
import { summaryOf } from '../report.ts';
import { columnName, comparisonOf, doubtsOf } from '../table.ts';
import type { Column, ColumnComparison, EvalTable } from '../table.ts';
import { html, type Content, type Markup } from './markup.ts';
import { runsHtml } from './runs.ts';
import { CHANGE_TONES, scoresHtml } from './scores.ts';
import { STYLE } from './style.ts';

const CHANGE_NOTE =
  'A change is called better or worse only if chance would give one as large less than 1 time in 20.';

/** One page to share. It has no script, and loads nothing. */
export function htmlReport(table: EvalTable): string {
  const { file, target, startedAt, columns } = table;
  const comparisons = columns.map((column) => comparisonOf(column, columns));
  const doubts = doubtsOf(table).map((doubt) => html`<p>${doubt}</p>`);
  const time = `${new Date(startedAt).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  const notes = [
    INTERVAL_NOTE,
    columns.some(({ model }) => model) && COST_NOTE,
    comparisons.some(Boolean) && CHANGE_NOTE,
  ];
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta
          http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src 'unsafe-inline'"
        />
        <title>${file} · Toolscope evals</title>
        ${STYLE}
      </head>
      <body>
        <main>
          <h1>${file}</h1>
          <p class="quiet">Toolscope evals of ${target} · ${time}</p>
          ${doubts.length > 0 && html`<div class="doubts warning">${doubts}</div>`}
          ${columns.map((column, at) => summaryHtml(column, comparisons[at]))}
          <h2>Pass rates</h2>
          ${scoresHtml(columns, comparisons)}
          <small>${notes.filter(Boolean).join(' ')}</small>
          ${wordingHtml(columns)}
          <h2>Runs</h2>
          ${runsHtml(columns)}
        </main>
      </body>
    </html>`.text;
}

function summaryHtml(column: Column, comparison?: ColumnComparison): Markup {
  const cost = totalCostText(column.results.flatMap(({ trials }) => trials));
  const verdict =
    comparison &&
    html`<p class="${CHANGE_TONES[comparison.total.change]}">
      Against ${columnName(comparison.baseline)}. ${totalText(comparison.total)}
    </p>`;
  return html`<dl>
    <dt>${columnName(column)}</dt>
    <dd>
      <p>${summaryOf(column.results)} <span class="quiet">${cost && `${cost}.`}</span></p>
      ${verdict}
    </dd>
  </dl>`;
}

function wordingHtml(columns: readonly Column[]): Content {
  const wording = columns.find((column) => column.wording)?.wording;
  if (!wording) return undefined;
  const entries = overridesOf(wording).map(
    (override) =>
      html`<dt><code>${subjectName(override)}</code></dt>
        <dd>${override.text}</dd>`,
  );
  return html`<h2>The new wording</h2>
    <p class="quiet">The model read these descriptions in place of the page’s.</p>
    <dl>${entries}</dl>`;
}
