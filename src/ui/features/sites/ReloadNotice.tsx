import type { ReactNode } from 'react';
import { Notice } from '../../components/Notice.tsx';
import { useActiveTab, useFrames } from '../../hooks.ts';
import { ReloadButton } from './ReloadButton.tsx';

/** Offers a reload of a page that was open before it was trusted. `children` say what is missing. */
export function ReloadNotice({ children }: { children: ReactNode }): ReactNode {
  const frames = useFrames(useActiveTab());
  return (
    frames.some(({ status, late }) => status === 'ready' && late) && (
      <Notice action={<ReloadButton />}>
        <strong>Reload this page once.</strong> It loaded before you trusted it. {children}
      </Notice>
    )
  );
}
