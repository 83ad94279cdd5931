import { Lightbulb } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { suggestPrompts } from '../../../core/agent/suggest.ts';
import { messageOf } from '../../../core/base/errors.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { focusComposer } from './Composer.tsx';
import { useSession } from './session.ts';

/** Asks the model for prompts, only on a click. Picking one adds it to the draft, and sends nothing. */
export function Suggestions({ tools }: { tools: Tool[] }): ReactNode {
  const session = useSession();
  const picked = useRef('');
  const [state, setState] = useState<{ prompts?: string[]; error?: string; loading?: true }>({});
  const request = useRef<AbortController>(undefined);
  useEffect(() => () => request.current?.abort(), []);

  const suggest = async (): Promise<void> => {
    if (state.loading) return request.current?.abort();
    const model = await session.model();
    if (!model) return;
    const { signal } = (request.current = new AbortController());
    setState({ loading: true });
    try {
      setState({ prompts: await suggestPrompts(model, tools, signal) });
    } catch (error) {
      setState(signal.aborted ? {} : { error: messageOf(error) });
    }
  };
  const pick = (prompt: string): void => {
    // It replaces the suggestion that was picked before, but nothing that the user typed.
    const { draft } = session.store.getState();
    const typed = draft.endsWith(picked.current)
      ? draft.slice(0, draft.length - picked.current.length)
      : draft;
    picked.current = prompt;
    session.store.setState({ draft: [typed.trimEnd(), prompt].filter(Boolean).join('\n') });
    focusComposer();
  };

  return (
    <>
      <Button icon={Lightbulb} data-agent-action="prompt.suggest" onClick={suggest}>
        {state.loading ? 'Thinking… (click to stop)' : 'Suggest prompts'}
      </Button>
      <div className="welcome-action stack" aria-live="polite">
        {state.prompts?.map((prompt) => (
          <Button key={prompt} className="suggestion" onClick={() => pick(prompt)}>
            {prompt}
          </Button>
        ))}
        {state.error && <Notice tone="error">{state.error}</Notice>}
      </div>
    </>
  );
}
