import { ArrowUp, Square } from 'lucide-react';
import { useRef, type KeyboardEvent, type ReactNode } from 'react';
import { Button } from '../../components/Button.tsx';
import { useSession, useSessionState } from './session.ts';

export function Composer(): ReactNode {
  const session = useSession();
  const draft = useSessionState((state) => state.draft);
  const stop = useSessionState((state) => state.stop);
  const field = useRef<HTMLTextAreaElement>(null);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    void session.send();
  };
  const onClick = (action: () => unknown) => () => {
    action();
    field.current?.focus();
  };

  return (
    <div className="composer">
      <textarea
        ref={field}
        id="prompt-draft"
        className="grow"
        aria-label="Prompt"
        placeholder="Ask for something on this page"
        rows={1}
        value={draft}
        onChange={({ target }) => session.store.setState({ draft: target.value })}
        onKeyDown={onKeyDown}
      />
      {stop ? (
        <Button icon={Square} data-agent-action="prompt.stop" onClick={onClick(stop)}>
          Stop
        </Button>
      ) : (
        <Button
          variant="primary"
          icon={ArrowUp}
          disabled={draft.trim() === ''}
          data-agent-action="prompt.send"
          onClick={onClick(() => session.send())}
        >
          Send
        </Button>
      )}
    </div>
  );
}

/** For a control that goes away once it is used, and would take the focus with it. */
export function focusComposer(): void {
  document.getElementById('prompt-draft')?.focus();
}
