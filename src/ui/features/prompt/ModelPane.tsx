import type { ReactNode } from 'react';
import { Notice } from '../../components/Notice.tsx';
import { UNSAVED_MODEL, useModel } from '../model/model-settings.ts';
import ModelSettings from '../model/ModelSettings.tsx';
import { closePane, PaneFrame } from './PaneFrame.tsx';
import { useSession, useSessionState } from './session.ts';

export function ModelPane(): ReactNode {
  const session = useSession();
  const model = useModel();
  const awaitsSave = useSessionState((state) => state.awaitsModelSave);
  return (
    <PaneFrame title="Model and key">
      {awaitsSave && <Notice tone="warning">Nothing was sent. {UNSAVED_MODEL}</Notice>}
      {!model && !awaitsSave && <Notice>A prompt needs an API key, or a local model.</Notice>}
      <ModelSettings onSaved={() => closePane(session)} />
    </PaneFrame>
  );
}
