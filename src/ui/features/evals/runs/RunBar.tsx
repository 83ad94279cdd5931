import { Play, SlidersHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { EVAL_LIMITS } from '../../../../core/runs/evals/limits.ts';
import { count, duration } from '../../../../core/base/text.ts';
import { IconButton } from '../../../components/Button.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { useActiveTab, useFrames, usePanel } from '../../../hooks.ts';
import { Labelled } from '../../../components/Labelled.tsx';
import { RunButton } from '../../../components/RunButton.tsx';
import { useModel } from '../../model/model-settings.ts';
import ModelSettings from '../../model/ModelSettings.tsx';
import { promptSettings } from '../../model/prompt-settings.ts';
import { switchedOffTools } from '../../model/tool-switches.ts';
import { useEntries, useWorkspace } from '../hooks.ts';
import { useRunCases, useRunner } from './hooks.ts';
import type { Progress, RunSettings } from './runner.ts';

const RUN_COUNTS = [1, 2, 3, 5, 10, 20, 50, EVAL_LIMITS.runs];

export function RunBar(): ReactNode {
  const { settings, progress: progressStore } = useRunner();
  const workspace = useWorkspace();
  const runCases = useRunCases();
  const { mode, runs } = useStore(settings);
  const { startUrl } = useStore(workspace.file);
  const hasOwnPages = useEntries().some((entry) => 'url' in entry);
  const progress = useStore(progressStore);
  const model = useModel();
  const showsOptions = useStore(workspace.place, (place) => place.showsOptions);
  const setShowsOptions = (shows: boolean): void =>
    workspace.place.setState({ showsOptions: shows });

  const chooseMode = (chosen: RunSettings['mode']): void => {
    settings.setState({ mode: chosen });
    if (chosen === 'model' && !model) setShowsOptions(true);
  };
  const runAll = (): void => {
    setShowsOptions(mode === 'model' && !model);
    runCases(workspace.entries);
  };
  return (
    <>
      <div className="toolbar">
        <RunButton
          icon={Play}
          actions={{ run: 'evals.run', stop: 'evals.stop' }}
          stop={progress?.stop}
          onClick={runAll}
        >
          Run all
        </RunButton>
        {progress ? (
          <RunProgress {...progress} />
        ) : (
          <>
            <select
              className="grow truncate"
              aria-label="Run with"
              value={mode}
              onChange={({ target }) => chooseMode(target.value as RunSettings['mode'])}
            >
              <option value="smoke">Smoke: no model</option>
              <option value="model">{model?.name ?? 'A model…'}</option>
            </select>
            <select
              aria-label="Runs of each case"
              value={runs}
              onChange={({ target }) => settings.setState({ runs: Number(target.value) })}
            >
              {RUN_COUNTS.map((amount) => (
                <option key={amount} value={amount}>
                  {amount}×
                </option>
              ))}
            </select>
            <IconButton
              icon={SlidersHorizontal}
              label="Run options"
              aria-expanded={showsOptions}
              onClick={() => setShowsOptions(!showsOptions)}
            />
          </>
        )}
      </div>
      {progress?.retry && (
        <Notice tone="warning">
          {progress.retry.reason} Trying again in {duration(progress.retry.waitMs)}.
        </Notice>
      )}
      {showsOptions && !progress && <RunOptions onModelSaved={() => setShowsOptions(false)} />}
      {mode === 'model' && <PromptSettingsInUse />}
      {!showsOptions && startUrl.trim() && (
        <p className="evals-start quiet truncate" title={startUrl}>
          {hasOwnPages ? 'Start page:' : 'Each case starts at'} {startUrl}
        </p>
      )}
    </>
  );
}

function PromptSettingsInUse(): ReactNode {
  const panel = usePanel();
  const { system } = useStore(promptSettings(panel));
  const { size } = useStore(switchedOffTools(panel));
  const own = [
    system !== null && 'your system prompt',
    size > 0 && `${count(size, 'tool')} switched off`,
  ].filter(Boolean);
  return (
    own.length > 0 && <p className="evals-start quiet">As in the Prompt tab: {own.join(', ')}.</p>
  );
}

function RunProgress({ done, total }: Progress): ReactNode {
  return (
    <>
      <progress className="grow" aria-label="Runs done" value={done} max={total} />
      <span className="quiet">
        {Math.min(done + 1, total)} of {total}
      </span>
    </>
  );
}

function RunOptions({ onModelSaved }: { onModelSaved: () => void }): ReactNode {
  const { file } = useWorkspace();
  const { startUrl } = useStore(file);
  const { mode } = useStore(useRunner().settings);
  const settings = promptSettings(usePanel());
  const { debuggingTools } = useStore(settings);
  const [top] = useFrames(useActiveTab());
  return (
    <section className="evals-options stack padded" aria-label="Run options">
      <Labelled
        label="Start page"
        hint="Each run of a case opens it in a new tab, unless the case has a page of its own. Leave it empty to use the current tab’s page."
      >
        {(props) => (
          <input
            {...props}
            inputMode="url"
            spellCheck={false}
            placeholder={top?.url}
            value={startUrl}
            onChange={({ target }) => file.setState({ startUrl: target.value })}
          />
        )}
      </Labelled>
      {mode === 'model' && (
        <label className="row">
          <input
            type="checkbox"
            checked={debuggingTools}
            onChange={({ target }) => settings.setState({ debuggingTools: target.checked })}
          />
          Offer debugging tools, here and in the Prompt tab
        </label>
      )}
      {mode === 'model' && <ModelSettings onSaved={onModelSaved} />}
    </section>
  );
}
