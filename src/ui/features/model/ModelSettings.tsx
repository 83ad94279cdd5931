import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { InputError, messageOf } from '../../../core/base/errors.ts';
import { parseApiKey, parseBaseUrl, parseWorkspace } from '../../../models/connection.ts';
import { PRESETS, type Preset } from '../../../models/presets.ts';
import type { Connection } from '../../../models/provider.ts';
import { PROVIDERS, type ProviderId } from '../../../models/providers.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { usePanel } from '../../hooks.ts';
import { Labelled } from '../../components/Labelled.tsx';
import {
  dataNotice,
  hasEdits,
  modelEdits,
  modelSettings,
  type ModelEdits,
} from './model-settings.ts';
import { ModelPicker } from './ModelPicker.tsx';
import { Presets, SetUpLine } from './Presets.tsx';

const keyLink = (href: string, from: string): ReactNode => (
  <a href={href} target="_blank" rel="noreferrer">
    Get a key from {from}.
  </a>
);

const HINTS: Record<ProviderId, { baseUrl?: string; apiKey: ReactNode }> = {
  gemini: { apiKey: keyLink('https://aistudio.google.com/apikey', 'Google AI Studio') },
  anthropic: { apiKey: keyLink('https://platform.claude.com/settings/keys', 'Anthropic') },
  'openai-responses': { apiKey: keyLink('https://platform.openai.com/api-keys', 'OpenAI') },
  openai: {
    baseUrl: 'Any server with Chat Completions. OpenAI’s own address uses the Responses API.',
    apiKey: 'A local server needs none.',
  },
};

export default function ModelSettings({ onSaved }: { onSaved?: () => void }): ReactNode {
  const panel = usePanel();
  const store = modelSettings(panel);
  const saved = useStore(store);
  const edits = useStore(modelEdits(panel));
  const setEdits = (next: ModelEdits): void => modelEdits(panel).setState(next, true);
  const [outcome, setOutcome] = useState<{ error?: string }>();

  const id = edits.provider ?? saved.provider;
  const provider = PROVIDERS[id];
  const { baseUrl = '', model = '', workspace = '' } = { ...saved.choices[id], ...edits };
  const address = baseUrl.trim() || provider.defaultBaseUrl;
  const apiKey = edits.apiKey ?? keyFor(saved.keys, address);
  const preset = id === 'openai' ? PRESETS.find((each) => each.baseUrl === address) : undefined;

  const edit = (next: ModelEdits): void => {
    setEdits(next);
    setOutcome(undefined);
  };
  const pick = (picked: Preset): void => {
    const isSaved = saved.choices.openai?.baseUrl === picked.baseUrl;
    // Another server has other models.
    const changes = isSaved ? {} : { baseUrl: picked.baseUrl, model: '' };
    if (picked !== preset)
      edit({ ...changes, ...(saved.provider !== 'openai' && { provider: 'openai' }) });
  };
  const connection = (): Connection => ({
    baseUrl: parseBaseUrl(address),
    apiKey: parseApiKey(apiKey),
    workspace: parseWorkspace(workspace),
  });
  const save = (): void => {
    const entered = connection();
    const keys = { ...saved.keys, [entered.baseUrl]: entered.apiKey };
    if (!entered.apiKey) delete keys[entered.baseUrl];
    const choice = {
      baseUrl: baseUrl.trim() && entered.baseUrl,
      model: model.trim(),
      ...(entered.workspace && { workspace: entered.workspace }),
    };
    store.setState({ provider: id, choices: { ...saved.choices, [id]: choice }, keys });
    setEdits({});
    if (!entered.apiKey && provider.needsKey(entered.baseUrl)) {
      throw new InputError(`Saved without a key. ${entered.baseUrl} needs one.`);
    }
    if (!choice.model && !provider.defaultModel) {
      throw new InputError('Saved without a model. Type its name, or list the models.');
    }
  };

  return (
    <form
      className="stack"
      aria-label="Model"
      onSubmit={(event) => {
        event.preventDefault();
        try {
          save();
          setOutcome({});
          onSaved?.();
        } catch (error) {
          setOutcome({ error: messageOf(error) });
        }
      }}
    >
      <Labelled label="Provider">
        {(props) => (
          <select
            {...props}
            value={id}
            onChange={({ target }) =>
              edit(target.value === saved.provider ? {} : { provider: target.value as ProviderId })
            }
          >
            {Object.entries(PROVIDERS).map(([value, { label }]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        )}
      </Labelled>
      <Presets current={preset} onPick={pick} />
      <Labelled label="Base URL" hint={preset ? <SetUpLine preset={preset} /> : HINTS[id].baseUrl}>
        {(props) => (
          <input
            {...props}
            inputMode="url"
            spellCheck={false}
            placeholder={provider.defaultBaseUrl}
            value={baseUrl}
            onChange={({ target }) => edit({ ...edits, baseUrl: target.value })}
          />
        )}
      </Labelled>
      {id === 'anthropic' && (
        <Labelled label="Workspace" hint="Its id, only for a key that covers several workspaces.">
          {(props) => (
            <input
              {...props}
              spellCheck={false}
              value={workspace}
              onChange={({ target }) => edit({ ...edits, workspace: target.value })}
            />
          )}
        </Labelled>
      )}
      <Labelled
        label="API key"
        hint={
          <>
            Kept in this browser, and sent only to the address above.{' '}
            {!preset?.needsKey && HINTS[id].apiKey}
          </>
        }
      >
        {(props) => (
          <input
            {...props}
            type="password"
            autoComplete="off"
            value={apiKey}
            onChange={({ target }) => edit({ ...edits, apiKey: target.value })}
          />
        )}
      </Labelled>
      <ModelPicker
        key={`${id} ${address}`}
        provider={provider}
        connection={connection}
        value={model}
        onChange={(name) => edit({ ...edits, model: name })}
      />
      <p>{dataNotice(address)}</p>
      {outcome?.error && <Notice tone="error">{outcome.error}</Notice>}
      <div className="row">
        <Button type="submit" variant="primary" data-agent-action="model.save">
          Save
        </Button>
        {hasEdits(edits) && (
          <Button data-agent-action="model.discard" onClick={() => edit({})}>
            Discard
          </Button>
        )}
        <output className="quiet">
          {hasEdits(edits) ? 'Not saved yet' : outcome && !outcome.error && 'Saved'}
        </output>
      </div>
    </form>
  );
}

function keyFor(keys: Record<string, string>, address: string): string {
  try {
    return keys[parseBaseUrl(address)] ?? '';
  } catch {
    // The address is incomplete, so no key can have been saved for it.
    return '';
  }
}
