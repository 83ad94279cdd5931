import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createStore } from 'zustand';
import { textReport } from '../../../src/cli/commands/eval/text-report.ts';
import { EVAL_LIMITS } from '../../../src/core/runs/evals/limits.ts';
import { runChanges } from '../../../src/core/runs/evals/report/run-changes.ts';
import { FreshTabs } from '../../../src/ui/features/evals/runs/fresh-tabs.ts';
import { latestResults, runsOfFile, withRun } from '../../../src/ui/features/evals/runs/history.ts';
import { runnerOf } from '../../../src/ui/features/evals/runs/runner.ts';
import { setupChanges, wordingChanges } from '../../../src/ui/features/evals/runs/setup-changes.ts';
import { saveCallsAsEval } from '../../../src/ui/features/evals/save-as-eval.ts';
import { readWorkingFile, workspaceOf } from '../../../src/ui/features/evals/workspace.ts';
import {
  changeWording,
  siteWordings,
  wordingInUse,
} from '../../../src/ui/features/wording/site-wordings.ts';
import { Panel } from '../../../src/ui/panel.ts';
import { fakeHost } from '../../fakes/host.ts';
import { recordOf } from '../../fakes/records.ts';
import { fakeStorage } from '../../fakes/storage.ts';

function storedPanel(version = 1) {
  const disk = JSON.parse(readFileSync(`test/formats/evals-v${version}.json`, 'utf8'));
  return new Panel({
    memory: fakeStorage(),
    storage: fakeStorage(disk),
    tabs: { active: createStore(() => undefined) },
  });
}

test.for([1, 2, 3])('the file, the settings and the runs of version %i open', async (version) => {
  const panel = storedPanel(version);
  const [workspace, { history, settings }] = [workspaceOf(panel), runnerOf(panel)];
  await Promise.all([workspace.file.loaded, history.loaded, settings.loaded]);
  const { runs } = history.getState();
  expect(runsOfFile(runs, workspace.file.getState(), [])).toEqual(runs);
  expect(runChanges(runs[0], runs[0]).changes).toEqual([]);
  const [latest] = latestResults(runs, workspace.entries);
  expect(latest).toMatchObject({ isStale: false, run: { model: 'gemini-flash-latest' } });
  expect(textReport({ columns: [{ results: [latest.result] }] }, { width: 80 })).toContain(
    'list({})',
  );
  expect(settings.getState()).toMatchObject({ mode: 'model', runs: 3 });

  workspace.edit(workspace.source.set([0, 'expectedCall'], 'null'));
  expect(latestResults(history.getState().runs, workspace.entries)[0].isStale).toBe(true);
});

test('“Save as eval” adds to the stored file, even before the tab was ever opened', async () => {
  const panel = storedPanel();
  await saveCallsAsEval(panel, [
    recordOf({ tool: 'remove', startedAt: 2 }),
    recordOf({ tool: 'list', startedAt: 1 }),
  ]);
  expect(workspaceOf(panel).entries.map(({ name }) => name)).toEqual(['Adds', 'list, remove']);
  expect(panel.place.getState().view).toBe('evals');
});

test('“Save as eval” records the page on which the first call was made', async () => {
  const panel = storedPanel();
  for (const url of ['http://localhost:5173/cart?token=hunter2222#top', 'https://pay.example/a']) {
    await saveCallsAsEval(panel, [recordOf({ url })]);
  }
  const [, own, foreign] = workspaceOf(panel).entries.map(({ url }) => url);
  expect(own).toMatch(/^\/cart\?token=(?!hunter).*#top$/);
  expect(foreign).toBe('https://pay.example/a');
});

test('a stored wording holds for its own site, and only while it is switched on', async () => {
  const panel = storedPanel(3);
  const site = 'http://localhost:5173';
  const wordings = siteWordings(panel);
  await wordings.loaded;
  const inUse = (origin) => Object.keys(wordingInUse(wordings.getState(), origin));
  expect([inUse(site), inUse('http://localhost:3000')]).toEqual([['add', 'ad'], []]);
  changeWording(panel, site, { isOn: false });
  expect(inUse(site)).toEqual([]);
  changeWording(panel, site, { tools: {} });
  expect(wordings.getState().sites).toEqual({});
});

test('two runs differ by their wording, but not by the tools of a page that only one opened', async () => {
  const { history } = runnerOf(storedPanel(3));
  await history.loaded;
  const [worded] = history.getState().runs;
  const plain = { ...worded, number: 0, wording: undefined, unusedWording: undefined };
  expect(wordingChanges(plain, worded)[0]).toEqual({
    tool: 'add',
    before: 'Adds an item',
    after: 'Puts one item on the list',
  });
  expect(wordingChanges(worded, worded)).toEqual([]);

  const pay = { ...worded.tools[0], name: 'pay' };
  const wider = { ...worded, pages: [worded.url, '/pay'], tools: [...worded.tools, pay] };
  const { changes, gaps } = setupChanges(plain, wider);
  expect(changes).toEqual([]);
  expect(gaps.map(({ message }) => message).join()).toMatch(
    /Only run 1 saw pay.*wording of ad was not used/,
  );
});

test('Undo takes back the typing in one field at once', async () => {
  const workspace = workspaceOf(storedPanel());
  await workspace.file.loaded;
  for (const name of ['"a"', '"ab"'])
    workspace.edit(workspace.source.set([0, 'name'], name), 'name');
  workspace.edit(workspace.source.remove([0]));
  const undone = () => (workspace.undo(), workspace.entries[0].name);
  expect([undone(), undone()]).toEqual(['ab', 'Adds']);
});

test('a file is opened with its malformed cases, unless it is too large or no array', async () => {
  const read = (text) => readWorkingFile(new File([text], 'e.json'));
  expect(await read('\ufeff[1]')).toMatchObject({ name: 'e.json', text: '[1]', isEdited: false });
  await expect(read('{}')).rejects.toThrow('e.json must be an array');
  await expect(read('[]'.padEnd(EVAL_LIMITS.panelFileSize + 1))).rejects.toThrow('limit of 1 MB');
});

test('the oldest runs go first, and one too large keeps its scores', () => {
  const runOf = (id, size = 0) => ({
    id,
    results: [{ name: 'a', trials: [{ status: 'passed', rows: [], answer: 'x'.repeat(size) }] }],
  });
  const keep = (...runs) => runs.reduce(withRun, []);
  const third = EVAL_LIMITS.keptRunsSize / 3;
  expect(keep(...Array.from({ length: 25 }, (_, id) => runOf(id)))).toHaveLength(20);
  expect(
    keep(runOf(1, third), runOf(2, third), runOf(3), runOf(3, third)).map(({ id }) => id),
  ).toEqual([3, 2]);
  expect(keep(runOf(1, 4 * third))).toMatchObject([
    { isTrimmed: true, results: [{ trials: [{ status: 'passed', rows: [] }] }] },
  ]);
});

function browserWindow() {
  const active = createStore(() => undefined);
  const shown = [];
  const opened = new Set();
  active.subscribe(({ url }) => shown.push(url));
  async function open(url, options) {
    const tab = {
      url,
      host: fakeHost(),
      activate: async () => active.setState(tab, true),
      close: async () => void opened.delete(url),
    };
    opened.add(url);
    if (options.active) await tab.activate();
    return tab;
  }
  return { active, open, shown, opened };
}

test.each([
  ['go back to where the user was', [], ['home', 'a', 'b', 'home']],
  ['leave the user in a tab that they switched to', ['mail'], ['home', 'a', 'mail']],
])('the tabs of a run are closed, and %s', async (_what, others, shown) => {
  const tabs = browserWindow();
  await tabs.open('home', { active: true });
  const fresh = new FreshTabs(tabs);
  await fresh.next('a');
  for (const url of others) await tabs.open(url, { active: true });
  await fresh.next('b');
  await fresh.close();
  expect(tabs.shown).toEqual(shown);
  expect([...tabs.opened]).toEqual(['home', ...others]);
});
