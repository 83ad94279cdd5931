import { count } from '../../../../base/text.ts';
import { distinctTrials, needsLook, scoreText, sidesOf, warningOf } from '../report.ts';
import { CAUSE_LABELS, type CaseResult, type Row, type Trial } from '../report.ts';
import { columnName, type Column } from '../table.ts';
import { html, type Markup } from './markup.ts';
import { toneOf } from './scores.ts';

/** For each case and column, each different way in which its runs went. Failures start open. */
export function runsHtml(columns: readonly Column[]): Markup[] {
  return columns[0]!.results.map(
    ({ name }, row) =>
      html`<h3 id="case-${row + 1}">${name}</h3>
        ${columns.map((column) => resultHtml(column.results[row]!, columnName(column)))}`,
  );
}

function resultHtml(result: CaseResult, title: string): Markup {
  const runs = count(result.trials.length, 'run');
  const ways = distinctTrials(result).map(({ trial, amount }) =>
    trialHtml(trial, result.trials.length > 1 ? ` in ${amount} of ${runs}` : ''),
  );
  return html`<details ${result.trials.some(needsLook) && 'open'}>
    <summary>${title}: <b class="${toneOf(result)}">${scoreText(result)}</b></summary>
    ${ways}
  </details>`;
}

function trialHtml({ status, cause, message, rows, answer }: Trial, share: string): Markup {
  const label = cause ? CAUSE_LABELS[cause] : status;
  const calls = html`<table>
    <thead>
      <tr>
        <th scope="col">Expected</th>
        <th scope="col">Actual</th>
      </tr>
    </thead>
    <tbody>
      ${rows.map(rowHtml)}
    </tbody>
  </table>`;
  return html`<div class="way">
    <p class="quiet">${label[0]!.toUpperCase() + label.slice(1)}${share}</p>
    ${message && html`<p>${message}</p>`} ${rows.length > 0 && calls}
    ${answer && html`<p><span class="quiet">The model said:</span> ${answer}</p>`}
  </div>`;
}

function rowHtml(row: Row): Markup {
  const [expected, actual] = sidesOf(row);
  const warning = warningOf(row);
  return html`<tr>
    <td><code>${expected}</code></td>
    <td>
      <code>${actual}</code>
      ${row.faults.map((fault) => html`<p class="error">${fault}</p>`)}
      ${warning && html`<p class="warning">${warning}</p>`}
    </td>
  </tr>`;
}
