import { count } from '../../../src/core/base/text.ts';
import { pageHtml, showPage } from '../pages.ts';
import { fasterThanPeer, nearFloor, nearOtherRow } from '../targets.ts';
import { repeat, timeToPanel } from '../timing.ts';

const registering = (tools, times, targets) => ({
  id: `register-${tools}`,
  work: `register ${count(tools, 'tool')} → painted`,
  targets,
  measure: (stage) =>
    repeat(times, async () => {
      await showPage(stage, undefined, 0);
      return timeToPanel(stage, `registerMany(${tools})`, () => stage.contender.lists(tools));
    }),
});

const changing = (tools) => ({
  id: `change-${tools}`,
  work: `one tool changes among ${count(tools, 'tool')} → painted`,
  async measure(stage) {
    await showPage(stage, `registerMany(${tools})`, tools);
    return repeat(3, (index) => {
      const text = `'Changed ${index}'`;
      const act = `register(0, { description: ${text} })`;
      return timeToPanel(stage, act, () => stage.contender.describes(text));
    });
  },
});

export const LIST_ROWS = [
  registering(1, 5, [fasterThanPeer(5)]),
  registering(100, 3, [fasterThanPeer(4)]),
  registering(1000, 2, [nearFloor(1.5)]),
  registering(5000, 1, [nearFloor(1.5)]),
  {
    id: 'frames',
    work: '10 iframes of 10 tools → painted',
    measure: (stage) =>
      repeat(1, async () => {
        await showPage(stage, undefined, 0);
        const act = `addFrames(10, '${stage.site.page(pageHtml('registerMany(10)'))}')`;
        return timeToPanel(stage, act, () => stage.contender.lists(100, 10));
      }),
  },
  changing(10),
  { ...changing(5000), against: 'change-10', targets: [nearOtherRow(1.5, 'that among 10')] },
];
