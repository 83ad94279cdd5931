import type { ReactNode } from 'react';
import { pageAddress } from '../../../core/calls/page-change.ts';
import { CHECK_LIMITS } from '../../../core/runs/check/options.ts';
import { originOf } from '../../../core/base/sites.ts';
import { mayBeIrreversible } from '../../../core/tools/effect.ts';
import { count } from '../../../core/base/text.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { ConfirmDialog } from '../../components/ConfirmDialog.tsx';
import { EffectBadge } from '../../components/EffectBadge.tsx';
import type { Write } from './check-state.ts';

interface WriteTicksProps {
  writes: Write[];
  ticked: readonly string[];
  onTicked: (keys: string[]) => void;
}

export function WriteTicks({ writes, ticked, onTicked }: WriteTicksProps): ReactNode {
  const keys = writes.map(({ key }) => key).filter((key) => ticked.includes(key));
  const undoable = writes.filter(
    ({ effect, wasCaught }) => !mayBeIrreversible(effect) && !wasCaught,
  );
  return (
    <details className="check-writes">
      <summary>
        Writes to call for real: {keys.length || 'none'} of {writes.length}
      </summary>
      <div className="check-write-list">
        {writes.map(({ key, ...write }) => (
          <label key={key} className="row">
            <input
              type="checkbox"
              checked={keys.includes(key)}
              onChange={({ target }) =>
                onTicked(target.checked ? [...keys, key] : keys.filter((each) => each !== key))
              }
            />
            <Named {...write} />
          </label>
        ))}
      </div>
      <div className="row wrap">
        {undoable.length > 0 && (
          <Button onClick={() => onTicked([...keys, ...undoable.map(({ key }) => key)])}>
            Tick all
            {undoable.length < writes.length &&
              (writes.some(({ wasCaught }) => wasCaught)
                ? ' but the risky'
                : ' but the irreversible')}
          </Button>
        )}
        <Button onClick={() => onTicked([])}>Untick all</Button>
      </div>
    </details>
  );
}

/** The whole name, since long ones often differ only at their end. */
function Named({ tool, effect, wasCaught }: Omit<Write, 'key'>): ReactNode {
  return (
    <>
      <span className="grow wraps code">{tool.name}</span>
      {wasCaught ? <Badge tone="warning">tried to write</Badge> : <EffectBadge effect={effect} />}
    </>
  );
}

interface ConfirmWritesProps {
  /** The page on which they are called. */
  url: string;
  writes: Write[];
  onConfirm: () => void;
  onCancel: () => void;
}

export function ConfirmWrites({ url, writes, ...answers }: ConfirmWritesProps): ReactNode {
  const frames = writes.map(({ tool }) => tool.origin).filter((origin) => origin !== originOf(url));
  const sites = [pageAddress(url), ...new Set(frames)].join(' and ');
  return (
    <ConfirmDialog
      title={`Make up to ${count(writes.length * CHECK_LIMITS.writeCalls, 'real call')} of ${count(writes.length, 'write')}?`}
      confirmLabel="Call and check"
      {...answers}
    >
      <p>
        {writes.length > 1 ? 'Each' : 'It'} is called up to {CHECK_LIMITS.writeCalls} times on{' '}
        <strong className="wraps">{sites}</strong>, with made-up input, your login and real ids.
        Nothing is undone afterwards. Going to another page ends the check.
      </p>
      <section className="check-write-list" aria-label="Writes" tabIndex={0}>
        {writes.map(({ key, ...write }) => (
          <div key={key} className="row">
            <Named {...write} />
          </div>
        ))}
      </section>
      {writes.some(({ wasCaught }) => wasCaught) && (
        <p className="quiet">
          To check a mended read with its writes held, cancel, and press Forget in the Tools tab.
        </p>
      )}
    </ConfirmDialog>
  );
}
