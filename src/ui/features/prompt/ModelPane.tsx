import type { ReactNode } from 'react';
import { Notice } from '../../components/Notice.tsx';
import { useModel } from './model-settings.ts';
import ModelSettings from './ModelSettings.tsx';
import { closePane, PaneFrame } from './PaneFrame.tsx';
import { useSession } from './session.ts';

export function ModelPane(): ReactNode {
  const session = useSession();
  const model = useModel();
  return (
    <PaneFrame title="Model and key">
      {!model && <Notice>A prompt needs an API key, or a local model.</Notice>}
      <ModelSettings onSaved={() => closePane(session)} />
    </PaneFrame>
  );
}
