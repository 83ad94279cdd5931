import { KeyRound, MessageSquareText } from 'lucide-react';
import type { ReactNode } from 'react';
import { listTools } from '../../../core/tools/host.ts';
import { count } from '../../../core/base/text.ts';
import { EmptyState } from '../../components/EmptyState.tsx';
import { useActiveTab, useFrames } from '../../hooks.ts';
import { PageGate } from '../sites/PageGate.tsx';
import { focusComposer } from './Composer.tsx';
import { dataNotice, useBaseUrl, useModel } from '../model/model-settings.ts';
import ModelSettings from '../model/ModelSettings.tsx';
import { Suggestions } from './Suggestions.tsx';
import { useIsOffered } from './ToolSwitches.tsx';

/** The empty state of a new conversation. */
export function Welcome(): ReactNode {
  const model = useModel();
  const notice = dataNotice(useBaseUrl());
  const isOffered = useIsOffered();
  const frames = useFrames(useActiveTab());
  const all = listTools(frames);
  const tools = all.filter(isOffered);
  const offered =
    tools.length === all.length
      ? `this page’s ${count(all.length, 'tool')}`
      : `${tools.length} of this page’s ${count(all.length, 'tool')}`;

  return (
    <PageGate>
      {model ? (
        <EmptyState
          icon={MessageSquareText}
          title={all.length > 0 ? 'See how a model uses this page' : 'This page has no tools yet'}
          action={tools.length > 0 && <Suggestions key={frames[0]?.documentId} tools={tools} />}
        >
          {all.length > 0
            ? `${model.name} can use ${offered}. Reads run automatically. Any other call asks you first.`
            : 'A model could answer here, but not act. The Tools tab shows how to add a tool.'}{' '}
          {notice}
        </EmptyState>
      ) : (
        <EmptyState
          icon={KeyRound}
          title="No API key yet"
          action={
            <div className="welcome-action">
              <ModelSettings onSaved={focusComposer} />
            </div>
          }
        >
          Enter a provider’s key, or use a local model with none. Nothing is sent until you ask.
        </EmptyState>
      )}
    </PageGate>
  );
}
