import type { ReactNode } from 'react';
import type { Gap } from '../../../core/tools/gaps.ts';
import { count } from '../../../core/base/text.ts';
import { Notice } from '../../components/Notice.tsx';
import { usePanel } from '../../hooks.ts';
import { maskerOf } from '../secrets/masker.ts';
import './Gaps.css';

const MOST_GAPS_SHOWN = 100;

export function Gaps({ gaps, isFolded }: { gaps: readonly Gap[]; isFolded?: boolean }): ReactNode {
  const masker = maskerOf(usePanel());
  return (
    <Notice tone="warning">
      <details className="audit-gaps" open={!isFolded}>
        <summary>Not everything was checked: {count(gaps.length, 'gap')}</summary>
        <section aria-label="Gaps" tabIndex={0}>
          <ul>
            {gaps.slice(0, MOST_GAPS_SHOWN).map(({ message }) => (
              <li key={message}>{masker.text(message)}</li>
            ))}
            {gaps.length > MOST_GAPS_SHOWN && <li>And {gaps.length - MOST_GAPS_SHOWN} more.</li>}
          </ul>
        </section>
      </details>
    </Notice>
  );
}
