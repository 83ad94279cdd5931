import { adviceOn, CHANGE_LABELS, changeText, type Change, type Difference } from '../compare.ts';
import { meanCostText } from '../cost.ts';
import { intervalText, rateText } from '../rate.ts';
import { scoreOf, scoreText, tallyOf, unjudgedText, type CaseResult } from '../report.ts';
import { intervalOf, type Tally } from '../statistics.ts';
import { columnName, type Column, type ColumnComparison } from '../table.ts';
import { html, type Content, type Markup } from './markup.ts';

export const CHANGE_TONES: Partial<Record<Change, string>> = { better: 'ok', worse: 'error' };

/** The table of cases by column. Each case links to its runs. */
export function scoresHtml(
  columns: readonly Column[],
  comparisons: readonly (ColumnComparison | undefined)[],
): Markup {
  const rows = columns[0]!.results.map(
    ({ name }, row) =>
      html`<tr>
        <th scope="row"><a href="#case-${row + 1}">${name}</a></th>
        ${columns.map(({ results }, at) => caseCell(results[row]!, comparisons[at]?.cases[row]))}
      </tr>`,
  );
  return html`<div class="scores" role="region" aria-label="Pass rates" tabindex="0">
    <table>
      <thead>
        <tr>
          <th scope="col">Case</th>
          ${columns.map((column) => html`<th scope="col">${columnName(column)}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row">All cases</th>
          ${columns.map((column, at) => totalCell(column, comparisons[at]?.total))}
        </tr>
      </tfoot>
    </table>
  </div>`;
}

export function toneOf(result: CaseResult): string {
  const { status, cause } = scoreOf(result);
  if (status === 'failed') return cause === 'wrong' ? 'error' : 'warning';
  return status === 'passed' ? 'ok' : 'quiet';
}

function caseCell(result: CaseResult, difference?: Difference): Markup {
  const [score, tone] = [scoreOf(result), toneOf(result)];
  const unjudged = unjudgedText(result);
  return html`<td>
    <b class="${tone}">${scoreText(result)}</b>
    <span class="quiet">${intervalText(score)}</span>
    ${rangeBar(score, tone)} ${unjudged && html`<small class="warning">${unjudged}</small>`}
    <small>${meanCostText(result.trials)}</small>
    ${changeHtml(difference)}
  </td>`;
}

function totalCell({ results }: Column, difference?: Difference): Markup {
  const tally = tallyOf(results);
  return html`<td>
    <b>${rateText(tally)}</b>
    ${rangeBar(tally, '')}
    <small>${meanCostText(results.flatMap(({ trials }) => trials))}</small>
    ${changeHtml(difference)}
  </td>`;
}

/** The text beside it says the same. */
function rangeBar(tally: Tally, tone: string): Content {
  const interval = intervalOf(tally);
  if (!interval) return undefined;
  const share = (value: number): string => `${(value * 100).toFixed(1)}%`;
  const { low, high } = interval;
  return html`<div class="range ${tone}" aria-hidden="true">
    <span class="interval" style="left: ${share(low)}; width: ${share(high - low)}"></span>
    <span class="rate" style="left: ${share(tally.passes / tally.scored)}"></span>
  </div>`;
}

function changeHtml(difference: Difference | undefined): Content {
  if (!difference) return undefined;
  const { change } = difference;
  const tone = CHANGE_TONES[change];
  if (tone) return html`<b class="${tone}">${CHANGE_LABELS[change]}</b>`;
  return (
    change === 'unclear' &&
    html`<small title="${adviceOn(difference)}">${changeText(difference)}</small>`
  );
}
