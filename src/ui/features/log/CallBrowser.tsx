import { Download, FlaskConical, X } from 'lucide-react';
import { useCallback, useMemo, useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { LogRow } from '../../../core/calls/log/entry.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { Split } from '../../components/Split.tsx';
import { usePanel } from '../../hooks.ts';
import { CallDetails } from './CallDetails.tsx';
import { CallList, ROW_HEIGHT } from './CallList.tsx';
import { logOf, selectionOf } from './record-call.ts';
import { exportLog, saveAsEval, type Attempt } from './transfer.ts';

interface CallBrowserProps {
  /** Never empty. */
  rows: readonly LogRow[];
  query: string;
  attempt: Attempt;
}

/** The list of calls, above the selected one. */
export function CallBrowser({ rows, query, attempt }: CallBrowserProps): ReactNode {
  const panel = usePanel();
  const log = logOf(panel);
  const selection = selectionOf(panel);
  const frame = useRef<HTMLDivElement>(null);
  const selectedId = useStore(selection);
  const [chosenIds, setChosenIds] = useState<ReadonlySet<string>>(new Set());
  const chosen = useMemo(() => rows.filter(({ id }) => chosenIds.has(id)), [rows, chosenIds]);
  const selectedIndex = useMemo(
    () =>
      Math.max(
        0,
        rows.findIndex(({ id }) => id === selectedId),
      ),
    [rows, selectedId],
  );

  const shown = rows[selectedIndex]!;
  // The newest call is shown until the user selects one. After that, a new call moves nothing.
  const stay = (): void => selection.setState((id) => id ?? shown.id);
  const turnToReplay = useCallback(
    (original: string, replayed: string) => {
      if (selection.getState() !== original) return;
      selection.setState(replayed);
      // The Replay button goes with the call that it belonged to.
      if (document.activeElement?.matches('input, select')) return;
      frame.current?.querySelector<HTMLElement>('[role=listbox]')?.focus();
    },
    [selection],
  );

  const list = (
    <CallList
      rows={rows}
      query={query}
      selectedIndex={selectedIndex}
      onSelect={selection.setState}
      chosen={chosenIds}
      onChoose={setChosenIds}
    />
  );
  return (
    <div ref={frame} className="view" onFocusCapture={stay} onScrollCapture={stay}>
      <Split
        name="log"
        initial={0.42}
        upperNeeds={rows.length * ROW_HEIGHT}
        upper={list}
        lower={<CallDetails row={shown} onReplayed={turnToReplay} />}
      />
      {chosen.length > 0 && (
        <div className="toolbar log-chosen">
          <output className="grow truncate">{chosen.length.toLocaleString('en-US')} chosen</output>
          <Button
            icon={FlaskConical}
            data-agent-action="log.save-as-eval"
            onClick={() => attempt(saveAsEval(panel, chosen))}
          >
            Save as eval
          </Button>
          <Button icon={Download} onClick={() => attempt(exportLog(log, chosen))}>
            Export
          </Button>
          <IconButton icon={X} label="Choose none" onClick={() => setChosenIds(new Set())} />
        </div>
      )}
    </div>
  );
}
