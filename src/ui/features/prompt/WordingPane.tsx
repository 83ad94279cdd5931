import type { ReactNode } from 'react';
import { listTools } from '../../../core/tools/host.ts';
import { useActiveTab, useFrames } from '../../hooks.ts';
import { WordingEditor } from '../wording/WordingEditor.tsx';
import { PaneFrame } from './PaneFrame.tsx';

export default function WordingPane(): ReactNode {
  const frames = useFrames(useActiveTab());
  const site = frames[0]?.origin;
  return (
    <PaneFrame title="Try a wording">
      {site ? (
        <WordingEditor site={site} tools={listTools(frames)} />
      ) : (
        <p className="quiet">Open the page whose tools you want to reword.</p>
      )}
      <p className="quiet">
        A change applies from your next prompt. The Evals tab can propose a wording, and compare it
        with the page’s.
      </p>
    </PaneFrame>
  );
}
