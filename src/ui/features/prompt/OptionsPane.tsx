import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { DEFAULT_SYSTEM_PROMPT } from '../../../core/agent/system-prompt.ts';
import { Button } from '../../components/Button.tsx';
import { useNumberSetting } from '../../components/number-setting.ts';
import { usePanel } from '../../hooks.ts';
import { Labelled } from '../../components/Labelled.tsx';
import { PaneFrame } from './PaneFrame.tsx';
import { promptSettings } from '../model/prompt-settings.ts';
import { ToolSwitches } from './ToolSwitches.tsx';

const RESULT_CHARS = { min: 100, max: 1_000_000 };

export function OptionsPane(): ReactNode {
  const settings = promptSettings(usePanel());
  const { system, resultChars } = useStore(settings);
  const { isInvalid, input } = useNumberSetting(resultChars, (chars) =>
    settings.setState({ resultChars: chars }),
  );

  return (
    <PaneFrame title="Tools and system prompt">
      <ToolSwitches />
      <Labelled label="System prompt" hint="Today’s date is added to it.">
        {(props) => (
          <textarea
            {...props}
            rows={9}
            value={system ?? DEFAULT_SYSTEM_PROMPT}
            onChange={({ target }) => settings.setState({ system: target.value })}
          />
        )}
      </Labelled>
      <div>
        <Button disabled={system === null} onClick={() => settings.setState({ system: null })}>
          Restore the default
        </Button>
      </div>
      <Labelled
        label="Most characters of a result sent to the model"
        hint={`From 100 to 1,000,000.${isInvalid ? ` It stays at ${resultChars}.` : ''}`}
      >
        {(props) => <input {...props} {...RESULT_CHARS} {...input} />}
      </Labelled>
    </PaneFrame>
  );
}
