import type { ReactNode } from 'react';
import { MAX_RETRIES, type Retry } from '../../../../core/agent/retry.ts';
import { Notice } from '../../../components/Notice.tsx';
import { useNow } from './use-now.ts';

export function RetryNotice({ retry }: { retry: Retry }): ReactNode {
  const now = useNow();
  return (
    <Notice tone="warning">
      {retry.reason} Retry {retry.number} of {MAX_RETRIES} in{' '}
      <strong role="timer">{Math.max(0, Math.ceil((retry.at - now) / 1000))} s</strong>.
    </Notice>
  );
}
