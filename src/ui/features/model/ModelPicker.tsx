import { useState, type ReactNode } from 'react';
import { InputError, messageOf } from '../../../core/base/errors.ts';
import type { Connection, Provider } from '../../../models/provider.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Labelled } from '../../components/Labelled.tsx';

interface ModelPickerProps {
  provider: Provider;
  /** Throws if what is typed for it is wrong. */
  connection: () => Connection;
  value: string;
  onChange: (name: string) => void;
}

/** Any typed name, or one from the provider's live list, which is fetched only on a click. */
export function ModelPicker({
  provider,
  connection,
  value,
  onChange,
}: ModelPickerProps): ReactNode {
  const [list, setList] = useState<{ names?: string[]; error?: string; loading?: boolean }>({});
  const load = async (): Promise<void> => {
    setList({ loading: true });
    try {
      const to = connection();
      if (!to.apiKey && provider.needsKey(to.baseUrl)) throw new InputError('Enter a key first.');
      const names = await provider.listModels(to, new AbortController().signal);
      setList(names.length > 0 ? { names } : { error: 'The server has no models.' });
    } catch (error) {
      setList({ error: messageOf(error) });
    }
  };

  return (
    <>
      <Labelled label="Model">
        {(props) => (
          <div className="row">
            <input
              {...props}
              className="grow"
              spellCheck={false}
              placeholder={provider.defaultModel}
              value={value}
              onChange={({ target }) => onChange(target.value)}
            />
            <Button data-agent-action="model.list" onClick={load}>
              {list.loading ? 'Listing…' : 'List models'}
            </Button>
          </div>
        )}
      </Labelled>
      {list.names && (
        <select
          aria-label="Available models"
          size={Math.min(6, list.names.length + 1)}
          value={value || provider.defaultModel}
          onChange={({ target }) => onChange(target.value)}
        >
          {/* Without it, the first model would look chosen while another name is typed. */}
          <option hidden aria-label="None" value="" />
          {list.names.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      {list.error && <Notice tone="error">{list.error}</Notice>}
    </>
  );
}
