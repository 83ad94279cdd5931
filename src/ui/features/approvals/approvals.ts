import { createStore, type StoreApi } from 'zustand';
import type { Answer, Ask, Question } from '../../../core/agent/consent.ts';
import type { CallRecord } from '../../../core/calls/record.ts';
import type { Panel, ViewName } from '../../panel.ts';

export interface PendingApproval {
  question: Question;
  preview?: CallRecord | 'running';
  /** Absent where the call has no dry run. */
  runPreview?: () => Promise<void>;
  answer: (answer: Answer) => void;
}

/** The question that waits for the user. Give `ask` to a `Consent`, and this to the card. */
export interface Approvals extends StoreApi<PendingApproval | undefined> {
  ask: Ask;
}

export function createApprovals(panel: Panel, view: ViewName): Approvals {
  const store = createStore<PendingApproval | undefined>(() => undefined);
  store.subscribe((pending) => panel.asking.setState({ [view]: pending !== undefined }));

  const ask: Ask = (question, signal) =>
    new Promise((resolve) => {
      const isShown = (): boolean => store.getState()?.question === question;
      const deny = (): void => answer('deny');
      const answer = (given: Answer): void => {
        signal.removeEventListener('abort', deny);
        if (isShown()) store.setState(undefined, true);
        resolve(given);
      };
      const runPreview =
        question.preview &&
        (async (): Promise<void> => {
          if (!isShown() || store.getState()?.preview === 'running') return;
          store.setState({ preview: 'running' });
          const preview = await question.preview!();
          if (isShown()) store.setState({ preview });
        });

      signal.addEventListener('abort', deny);
      store.setState({ question, runPreview, answer }, true);
      if (question.previewsAllowed) void runPreview?.();
    });

  return Object.assign(store, { ask });
}
