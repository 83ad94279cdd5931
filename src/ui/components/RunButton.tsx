import { Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, type ButtonProps } from './Button.tsx';

interface RunButtonProps extends Omit<ButtonProps, 'variant'> {
  /** Set while the work is under way. */
  stop?: () => void;
  /** Its `data-agent-action` in each state. */
  actions: { run: string; stop: string };
}

/** Starts some work, and is its Stop meanwhile. It stays one element, so that it keeps the focus. */
export function RunButton({ stop, actions, ...props }: RunButtonProps): ReactNode {
  return stop ? (
    <Button icon={Square} title={props.title} data-agent-action={actions.stop} onClick={stop}>
      Stop
    </Button>
  ) : (
    <Button variant="primary" data-agent-action={actions.run} {...props} />
  );
}
