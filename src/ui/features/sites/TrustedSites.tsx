import { useId, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { messageOf } from '../../../core/base/errors.ts';
import { covers, describePattern, parseOrigin, patternOf } from '../../../core/base/sites.ts';
import { Button } from '../../components/Button.tsx';
import { usePanel } from '../../hooks.ts';
import { requestTrust } from './TrustButton.tsx';

export function TrustedSites(): ReactNode {
  const panel = usePanel();
  const { sites } = panel.services;
  const patterns = useStore(sites.trusted);
  // Chrome cannot revoke one origin within a wider permission, so only the widest are listed.
  const widest = patterns.filter(
    (pattern) => !patterns.some((other) => covers(other, pattern) && !covers(pattern, other)),
  );
  const revoke = async (pattern: string): Promise<void> => {
    try {
      for (const each of patterns) if (covers(pattern, each)) await sites.revoke(each);
    } catch (error) {
      panel.alert.setState(`${describePattern(pattern)} is still trusted: ${messageOf(error)}`);
    }
  };

  return (
    <>
      <p className="quiet">
        {widest.length > 0
          ? 'Toolscope runs only on these sites.'
          : 'None yet, so Toolscope runs nowhere.'}{' '}
        This is the site access that Chrome shows on its extensions page.
      </p>
      {widest.length > 0 && (
        <ul className="settings-list" aria-label="Trusted sites">
          {widest.toSorted().map((pattern) => (
            <li key={pattern} className="row">
              <code className="grow">{describePattern(pattern)}</code>
              <Button
                data-agent-action="site.revoke"
                aria-label={`Revoke ${describePattern(pattern)}`}
                onClick={() => revoke(pattern)}
              >
                Revoke
              </Button>
            </li>
          ))}
        </ul>
      )}
      <AddSite />
    </>
  );
}

function AddSite(): ReactNode {
  const panel = usePanel();
  const [address, setAddress] = useState('');
  const [error, setError] = useState<string>();
  const errorId = useId();
  const add = async (): Promise<void> => {
    try {
      if (await requestTrust(panel, patternOf(parseOrigin(address)))) setAddress('');
    } catch (problem) {
      setError(messageOf(problem));
    }
  };
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void add();
      }}
    >
      <div className="row">
        <input
          className="grow"
          aria-label="Site to trust"
          placeholder="https://example.com"
          spellCheck={false}
          value={address}
          aria-invalid={error !== undefined}
          aria-describedby={error && errorId}
          onChange={({ target }) => {
            setAddress(target.value);
            setError(undefined);
          }}
        />
        <Button type="submit" data-agent-action="site.add" disabled={!address.trim()}>
          Add site
        </Button>
      </div>
      {error && (
        <p id={errorId} className="settings-error" role="alert">
          {error}
        </p>
      )}
    </form>
  );
}
