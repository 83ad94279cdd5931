import { useId, type ReactNode } from 'react';
import { Button } from './Button.tsx';
import './ConfirmDialog.css';

interface ConfirmDialogProps {
  title: string;
  children: ReactNode;
  confirmLabel: string;
  onConfirm: () => void;
  onCancel: () => void;
}

const showModal = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

/** Modal while it is mounted. The focus starts on Cancel, and returns to where it came from. */
export function ConfirmDialog(props: ConfirmDialogProps): ReactNode {
  const titleId = useId();
  const answer = (button: HTMLElement, respond: () => void): void => {
    button.closest('dialog')?.close();
    respond();
  };
  return (
    <dialog ref={showModal} className="confirm" aria-labelledby={titleId} onCancel={props.onCancel}>
      <div className="stack">
        <h2 id={titleId}>{props.title}</h2>
        {props.children}
        <div className="row wrap confirm-buttons">
          <Button
            data-agent-action="dialog.cancel"
            onClick={(event) => answer(event.currentTarget, props.onCancel)}
          >
            Cancel
          </Button>
          <Button
            variant="danger"
            data-agent-action="dialog.confirm"
            onClick={(event) => answer(event.currentTarget, props.onConfirm)}
          >
            {props.confirmLabel}
          </Button>
        </div>
      </div>
    </dialog>
  );
}
