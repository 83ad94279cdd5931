import type { ReactNode } from 'react';
import { CHECK_LIMITS } from '../../../core/check/options.ts';
import { mayBeIrreversible, type EffectLabel } from '../../../core/tools/effect.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { count } from '../../../core/wording.ts';
import { Button } from '../../components/Button.tsx';
import { ConfirmDialog } from '../../components/ConfirmDialog.tsx';
import { EffectBadge } from '../../components/EffectBadge.tsx';

/** A tool that the check calls only with the user's approval. */
export interface Write {
  tool: Tool;
  effect: EffectLabel;
  /** Its `approvalKey`. */
  key: string;
}

interface WriteTicksProps {
  writes: Write[];
  ticked: readonly string[];
  onTicked: (keys: string[]) => void;
}

export function WriteTicks({ writes, ticked, onTicked }: WriteTicksProps): ReactNode {
  const keys = writes.map(({ key }) => key).filter((key) => ticked.includes(key));
  const undoable = writes.filter(({ effect }) => !mayBeIrreversible(effect));
  return (
    <details className="check-writes">
      <summary>
        Writes to call too: {keys.length || 'none'} of {writes.length}
      </summary>
      <div className="check-write-list">
        {writes.map(({ tool, effect, key }) => (
          <label key={key} className="row">
            <input
              type="checkbox"
              checked={keys.includes(key)}
              onChange={({ target }) =>
                onTicked(target.checked ? [...keys, key] : keys.filter((each) => each !== key))
              }
            />
            <span className="grow truncate code">{tool.name}</span>
            <EffectBadge effect={effect} />
          </label>
        ))}
      </div>
      <div className="row wrap">
        {undoable.length > 0 && (
          <Button onClick={() => onTicked([...keys, ...undoable.map(({ key }) => key)])}>
            Tick all{undoable.length < writes.length && ' but the irreversible'}
          </Button>
        )}
        <Button onClick={() => onTicked([])}>Untick all</Button>
      </div>
    </details>
  );
}

interface ConfirmWritesProps {
  writes: Write[];
  onConfirm: () => void;
  onCancel: () => void;
}

export function ConfirmWrites({ writes, ...answers }: ConfirmWritesProps): ReactNode {
  const sites = [...new Set(writes.map(({ tool }) => tool.origin))].join(' and ');
  return (
    <ConfirmDialog
      title={`Call ${count(writes.length, 'write')} with made-up input?`}
      confirmLabel="Call and check"
      {...answers}
    >
      <p>
        {writes.length > 1 ? 'Each' : 'It'} is called up to {CHECK_LIMITS.writeCalls} times on{' '}
        <strong>{sites}</strong>, with your login and real ids. Nothing is undone afterwards.
      </p>
      <section className="check-write-list" aria-label="Writes" tabIndex={0}>
        {writes.map(({ tool, effect, key }) => (
          <div key={key} className="row">
            <span className="grow code">{tool.name}</span>
            <EffectBadge effect={effect} />
          </div>
        ))}
      </section>
    </ConfirmDialog>
  );
}
