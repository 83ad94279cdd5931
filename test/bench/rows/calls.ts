import { FLOOR } from '../contenders.ts';
import { showPage } from '../pages.ts';
import { fasterThanPeer, nearOtherRow } from '../targets.ts';
import { repeat, timeInPage, until } from '../timing.ts';

/** A tool whose answers are numbered from 1, so that each can be told from the last. */
export const countingTool = (items = '[]', description = "'Counts'", work = '0') => `(() => {
  const items = ${items};
  let calls = 0;
  return register(0, { description: ${description}, execute: () => (${work}, { call: 'call ' + ++calls + '.', items }) });
})()`;

/** Statements for the panel: presses Run, and waits for the answer whose number `call` gives. */
export const runAndWait = (contender, call) => `
  document.querySelector('${contender.runButton}').click();
  await ${until(contender.shows(`'call ' + ${call} + '.'`))}`;

const calling = (times, items, work) => async (stage) => {
  const { contender, page, panel } = stage;
  await showPage(stage, countingTool(items, undefined, work), 1);
  if (contender === FLOOR) {
    await page.evaluate(
      'document.modelContext.getTools().then(([tool]) => void (window.tool = tool))',
    );
    return repeat(times, () =>
      timeInPage(page, 'await document.modelContext.executeTool(tool, {})'),
    );
  }
  await contender.selectFirst(panel);
  return repeat(times, (index) => timeInPage(panel, runAndWait(contender, index + 1)));
};

/** 50,000 items of 100 characters, counting the comma. */
const FIVE_MEGABYTES = `Array.from({ length: 50000 }, (_, index) => ({
  id: 100000 + index,
  name: 'Product number ' + (100000 + index),
  price: 19.99,
  inStock: true,
  tags: ['kitchen', 'new'],
}))`;

/** Gives a trace a request with a body, a write to storage and a change of the page. */
const SIDE_EFFECTS = `
  fetch(location.href, { method: 'POST', body: JSON.stringify({ calls }) }).then((answer) => answer.text()),
  localStorage.setItem('calls', calls),
  (window.shown ??= document.body.appendChild(document.createElement('p'))).textContent = 'row ' + (calls + 1) + '.'`;

/** Times a call until its trace shows the page's change, on a page of so many elements. */
const tracing = (elements) => ({
  without: ['peer', 'baseline', FLOOR.name],
  async measure(stage) {
    const { contender, panel } = stage;
    const filled = `document.body.insertAdjacentHTML('beforeend', '<div><b>Item</b></div>'.repeat(${elements / 2}))`;
    await showPage(stage, `(${filled}, ${countingTool(undefined, undefined, SIDE_EFFECTS)})`, 1);
    await contender.selectFirst(panel);
    const showsChange = (call) => until(contender.shows(`'“row ${call}.”'`));
    return repeat(8, (index) =>
      timeInPage(panel, `${runAndWait(contender, index + 1)}; await ${showsChange(index + 1)}`),
    );
  },
});

export const CALL_ROWS = [
  {
    id: 'result-5mb',
    work: 'run → 5 MB result painted',
    targets: [fasterThanPeer(10)],
    measure: calling(2, FIVE_MEGABYTES),
  },
  { id: 'run', work: 'run → result painted', targets: [fasterThanPeer(1.5)], measure: calling(8) },
  {
    id: 'run-traced',
    work: 'run → result painted, with a body, a storage write and a page change to trace',
    targets: [fasterThanPeer(1)],
    measure: calling(8, undefined, SIDE_EFFECTS),
  },
  { id: 'trace-empty', work: 'run → its page change painted, on an empty page', ...tracing(0) },
  {
    id: 'trace-large',
    work: 'run → its page change painted, on a page of 20,000 elements',
    against: 'trace-empty',
    targets: [nearOtherRow(1.5, 'that on an empty page')],
    ...tracing(20_000),
  },
];
