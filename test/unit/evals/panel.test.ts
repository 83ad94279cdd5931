import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createStore } from 'zustand';
import { textReport } from '../../../src/cli/commands/eval/text-report.ts';
import { EVAL_LIMITS } from '../../../src/core/evals/limits.ts';
import { runChanges } from '../../../src/core/evals/report/run-changes.ts';
import { FreshTabs } from '../../../src/ui/features/evals/runs/fresh-tabs.ts';
import { latestResults, runsOfFile, withRun } from '../../../src/ui/features/evals/runs/history.ts';
import { runnerOf } from '../../../src/ui/features/evals/runs/runner.ts';
import { saveCallsAsEval } from '../../../src/ui/features/evals/save-as-eval.ts';
import { readWorkingFile, workspaceOf } from '../../../src/ui/features/evals/workspace.ts';
import { Panel } from '../../../src/ui/panel.ts';
import { fakeHost } from '../../fakes/host.ts';
import { recordOf } from '../../fakes/records.ts';
import { fakeStorage } from '../../fakes/storage.ts';

function storedPanel(version = 1) {
  const disk = JSON.parse(readFileSync(`test/formats/evals-v${version}.json`, 'utf8'));
  return new Panel({ storage: fakeStorage(disk), tabs: { active: createStore(() => undefined) } });
}

test.for([1, 2])('the file, the settings and the runs of version %i open', async (version) => {
  const panel = storedPanel(version);
  const [workspace, { history, settings }] = [workspaceOf(panel), runnerOf(panel)];
  await Promise.all([workspace.file.loaded, history.loaded, settings.loaded]);
  const { runs } = history.getState();
  expect(runsOfFile(runs, workspace.file.getState(), [])).toEqual(runs);
  expect(runChanges(runs[0], runs[0]).changes).toEqual([]);
  const [latest] = latestResults(runs, workspace.entries);
  expect(latest).toMatchObject({ isStale: false, run: { model: 'gemini-flash-latest' } });
  expect(textReport([latest.result], { width: 80 })).toContain('list({})');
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
