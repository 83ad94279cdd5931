import type { ReactNode } from 'react';
import { useActiveTab, useFrames } from '../../hooks.ts';
import { PageBarrier } from './PageBarrier.tsx';

/** Shows its children where the active tab can be read, or is about to be. Otherwise, why not. */
export function PageGate({ children }: { children: ReactNode }): ReactNode {
  const frames = useFrames(useActiveTab());
  const readable = frames.some(({ status }) => status === 'ready' || status === 'connecting');
  return readable ? children : <PageBarrier top={frames[0]} />;
}
