import { Trash2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { messageOf } from '../../../core/base/errors.ts';
import { IconButton } from '../../components/Button.tsx';
import { ConfirmDialog } from '../../components/ConfirmDialog.tsx';
import { Notice } from '../../components/Notice.tsx';
import { focusComposer } from './Composer.tsx';
import { KEPT_CONVERSATIONS, type Summary } from './conversation/archive.ts';
import { newConversation } from './conversation/conversation.ts';
import { closePane, PaneFrame } from './PaneFrame.tsx';
import { useSession, useSessionState } from './session.ts';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function HistoryPane(): ReactNode {
  const session = useSession();
  const { archive } = session;
  const shownId = useSessionState(({ conversation }) => archive.savedId(conversation));
  const isRunning = useSessionState(({ stop }) => stop !== undefined);
  const [summaries, setSummaries] = useState<Summary[]>();
  const [failure, setFailure] = useState<unknown>();
  const [doomed, setDoomed] = useState<Summary>();
  useEffect(() => void archive.list().then(setSummaries, setFailure), [archive]);

  const open = async (id: string): Promise<void> => {
    if (id === shownId) return closePane(session);
    await session.open(id);
    focusComposer();
  };
  const remove = async (id: string): Promise<void> => {
    setDoomed(undefined);
    await archive.delete(id);
    if (id === shownId) session.show(newConversation());
    setSummaries(await archive.list());
  };

  return (
    <PaneFrame title="Earlier conversations">
      {failure !== undefined && <Notice tone="error">That failed. {messageOf(failure)}</Notice>}
      <p className="quiet">
        {summaries?.length === 0 && 'None yet. '}
        The latest {KEPT_CONVERSATIONS} are kept in this browser.
        {isRunning && ' Stop the run to open one.'}
      </p>
      <ul className="history">
        {summaries?.map((summary) => (
          <li key={summary.id} className="row">
            <button
              type="button"
              className="grow history-open"
              aria-current={summary.id === shownId}
              disabled={isRunning}
              onClick={() => open(summary.id).catch(setFailure)}
            >
              <span className="truncate">{summary.title}</span>
              <span className="truncate quiet">
                {WHEN.format(summary.savedAt)} · {summary.origin}
              </span>
            </button>
            <IconButton
              icon={Trash2}
              label={`Delete “${summary.title.slice(0, 40)}”`}
              disabled={isRunning}
              onClick={() => setDoomed(summary)}
            />
          </li>
        ))}
      </ul>
      {doomed && (
        <ConfirmDialog
          title="Delete this conversation?"
          confirmLabel="Delete"
          onConfirm={() => remove(doomed.id).catch(setFailure)}
          onCancel={() => setDoomed(undefined)}
        >
          <p>{doomed.title}</p>
        </ConfirmDialog>
      )}
    </PaneFrame>
  );
}
