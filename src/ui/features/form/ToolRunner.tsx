import { useEffect, useEffectEvent, useMemo, useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { useStore } from 'zustand';
import { hasDryRun } from '../../../core/calls/conventions.ts';
import { keyOf, readDraft } from '../../../core/calls/form/draft.ts';
import { argumentsSchema, type Tool } from '../../../core/tools/tool.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { usePanel } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { callsIn, openCallOf } from './calls.ts';
import { draftsOf } from './drafts.ts';
import { DraftToolbar } from './DraftToolbar.tsx';
import { Fields } from './fields/Fields.tsx';
import { JsonArguments } from './JsonArguments.tsx';
import { LatestCall } from './LatestCall.tsx';
import { usePatternTest } from './pattern-answers.ts';
import { showProblems, useProblems } from './problems.ts';
import { RetryNotice } from './RetryNotice.tsx';
import { runDraft, type RunMode } from './run-draft.ts';
import { RunBar } from './RunBar.tsx';
import './ToolRunner.css';
import { useDraft } from './use-draft.ts';
import { useSecretFields } from './use-secret-fields.ts';

interface ToolRunnerProps {
  tab: Tab;
  tool: Tool;
  /** False once the tool has left the list. Its draft and result stay in view. */
  present: boolean;
}

export function ToolRunner(props: ToolRunnerProps): ReactNode {
  const isLoaded = useStore(draftsOf(usePanel()).isLoaded);
  return (
    isLoaded && (
      <>
        <ArgumentsForm {...props} />
        <LatestCall tab={props.tab} tool={props.tool} />
      </>
    )
  );
}

function ArgumentsForm({ tab, tool, present }: ToolRunnerProps): ReactNode {
  const panel = usePanel();
  const drafts = draftsOf(panel);
  const { draft, generation, tooLarge } = useDraft(tool);
  const secretFields = useSecretFields(tool);
  const test = usePatternTest();
  const form = useMemo(() => ({ root: argumentsSchema(tool), test }), [tool, test]);
  const reading = useMemo(() => readDraft(draft), [draft]);
  const [attemptedIn, setAttemptedIn] = useState<number>();
  const problems = useProblems(form.root, reading, attemptedIn === generation);
  const element = useRef<HTMLFormElement>(null);
  const [blockedBy, setBlockedBy] = useState<AbortController>();
  const isUnknown = useStore(panel.settings, () => panel.effectLabel(tool) === 'unknown');
  const isRetry = !!draft.unansweredKey && keyOf(reading.value) === draft.unansweredKey;
  // A call's controller identifies it through all of its phases. Only a page's form and a retry
  // depend on it, so other tools' fields are not drawn again at each call.
  const open = useStore(callsIn(tab), () =>
    tool.form || isRetry ? openCallOf(tab, tool)?.stop : undefined,
  );

  const run = async (mode: RunMode): Promise<void> => {
    if (!present) return;
    // A page's form takes one call at a time, so a second call could only fail.
    if (tool.form && open) return setBlockedBy(open);
    const record = await runDraft(panel, { tab, tool, draft, mode });
    if (!record.problems) return;
    flushSync(() => {
      setAttemptedIn(generation);
      showProblems(problems, record.problems!);
    });
    revealFirstProblem(element.current);
  };
  useRunShortcut(() => void run('run'));

  return (
    <form
      ref={element}
      className="tool-form"
      aria-label="Arguments"
      autoComplete="off"
      onSubmit={(event) => {
        event.preventDefault();
        void run('run');
      }}
    >
      <DraftToolbar tool={tool} draft={draft} />
      {tooLarge && (
        <Notice tone="warning">
          This draft is too large to save. It lasts until the panel closes.
        </Notice>
      )}
      <div className="tool-fields">
        {draft.json === undefined ? (
          <Fields
            key={generation}
            {...secretFields}
            form={form}
            problems={problems}
            entry={draft.entry}
            onChange={(entry) => drafts.edit(tool, { ...draft, entry })}
          />
        ) : (
          <JsonArguments
            text={draft.json}
            problems={problems}
            onChange={(json) => drafts.edit(tool, { ...draft, json })}
          />
        )}
      </div>
      <RunBar
        disabled={!present}
        canPreview={hasDryRun(tool)}
        isSendable={reading.unreadable.length === 0}
        problems={problems}
        onRun={run}
      >
        {isUnknown && (
          <Notice tone="warning">
            This call may be irreversible. Its effect is unknown until you reload the page.
          </Notice>
        )}
        {isRetry && !open && <RetryNotice tool={tool} draft={draft} />}
        {open && open === blockedBy && (
          <Notice action={<Button onClick={() => open.abort()}>Cancel it</Button>}>
            This form takes one call at a time, and your last call has not ended.
          </Notice>
        )}
      </RunBar>
    </form>
  );
}

function revealFirstProblem(form: HTMLFormElement | null): void {
  const field = form?.querySelector('.field-problem:not(:empty)')?.parentElement;
  field
    ?.querySelector<HTMLElement>('[aria-invalid="true"], [data-adds-to]')
    ?.focus({ preventScroll: true });
  // Where no field in view has the problem, the result lists it.
  (field ?? form?.nextElementSibling)?.scrollIntoView({ block: 'nearest' });
}

/** Ctrl+Enter runs the tool from anywhere in the Tools view, the tool list included. */
function useRunShortcut(run: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== 'Enter') return;
    // Enter held down in an input would submit the form again and again.
    if (event.repeat && (event.target as Element).matches('.tool-form input'))
      event.preventDefault();
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    if (!event.repeat && !document.querySelector('dialog:modal')) run();
  });
  useEffect(() => {
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}
