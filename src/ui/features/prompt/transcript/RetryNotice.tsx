import { useEffect, useState, type ReactNode } from 'react';
import { MAX_RETRIES, type Retry } from '../../../../core/agent/retry.ts';
import { Notice } from '../../../components/Notice.tsx';

export function RetryNotice({ retry }: { retry: Retry }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  return (
    <Notice tone="warning">
      {retry.reason} Retry {retry.number} of {MAX_RETRIES} in{' '}
      <strong role="timer">{Math.max(0, Math.ceil((retry.at - now) / 1000))} s</strong>.
    </Notice>
  );
}
