import type { ReactNode } from 'react';
import { useActiveTab, useFrames } from '../../hooks.ts';
import { PageBarrier } from './PageBarrier.tsx';

interface PageGateProps {
  children: ReactNode;
  /** Shows the children whatever the page is. */
  isOpen?: boolean;
}

/** Shows its children where the active tab can be read, or is about to be. Otherwise, why not. */
export function PageGate({ children, isOpen }: PageGateProps): ReactNode {
  const frames = useFrames(useActiveTab());
  const readable = frames.some(({ status }) => status === 'ready' || status === 'connecting');
  return readable || isOpen ? children : <PageBarrier top={frames[0]} />;
}
