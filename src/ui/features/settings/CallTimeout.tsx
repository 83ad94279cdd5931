import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { usePanel } from '../../hooks.ts';

const [LEAST, MOST] = [1, 3600];

export function CallTimeout(): ReactNode {
  const { settings } = usePanel();
  const saved = useStore(settings, ({ callTimeoutMs }) => callTimeoutMs / 1000);
  const [typed, setTyped] = useState<{ text: string; valid: boolean }>();
  return (
    <>
      <label className="row">
        <span className="grow">Time limit of a call, in seconds</span>
        <input
          className="settings-number"
          type="number"
          required
          min={LEAST}
          max={MOST}
          value={typed?.text ?? saved}
          aria-invalid={typed?.valid === false}
          onChange={({ target }) => {
            setTyped({ text: target.value, valid: target.validity.valid });
            if (target.validity.valid)
              settings.setState({ callTimeoutMs: target.valueAsNumber * 1000 });
          }}
        />
      </label>
      {typed?.valid === false && (
        <p className="settings-error" role="alert">
          Give a whole number from {LEAST} to {MOST}. The limit stays at {saved} s.
        </p>
      )}
      <p className="quiet">It does not run while a form waits for you to submit it.</p>
    </>
  );
}
