import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { useNumberSetting } from '../../components/number-setting.ts';
import { usePanel } from '../../hooks.ts';

/** From one second to one day. */
const [LEAST, MOST] = [1, 86_400];

export function CallTimeout(): ReactNode {
  const { settings } = usePanel();
  const saved = useStore(settings, ({ callTimeoutMs }) => callTimeoutMs / 1000);
  const { isInvalid, input } = useNumberSetting(saved, (seconds) =>
    settings.setState({ callTimeoutMs: seconds * 1000 }),
  );
  return (
    <>
      <label className="row">
        <span className="grow">Time limit of a call, in seconds</span>
        <input className="settings-number" min={LEAST} max={MOST} {...input} />
      </label>
      {isInvalid && (
        <p className="settings-error" role="alert">
          Enter a whole number from {LEAST} to {MOST}. The limit stays at {saved} s.
        </p>
      )}
      <p className="quiet">The time that a form waits for you to submit it does not count.</p>
    </>
  );
}
