import { Download, X } from 'lucide-react';
import { useEffect, useEffectEvent, useMemo, useState, type ReactNode } from 'react';
import type { LogRow } from '../../../core/log/entry.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { Split } from '../../components/Split.tsx';
import { usePanel } from '../../hooks.ts';
import { CallDetails } from './CallDetails.tsx';
import { CallList, ROW_HEIGHT } from './CallList.tsx';
import { logOf } from './record-call.ts';
import { exportLog, type Attempt } from './transfer.ts';

interface CallBrowserProps {
  /** Never empty. */
  rows: readonly LogRow[];
  query: string;
  attempt: Attempt;
}

/** The list of calls, above the selected one. */
export function CallBrowser({ rows, query, attempt }: CallBrowserProps): ReactNode {
  const log = logOf(usePanel());
  const [selectedId, select] = useState<string>();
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

  // The tab opens on a call made since it was last shown. One that ends meanwhile moves nothing.
  const [newestSeen, setNewestSeen] = useState<string>();
  const onShow = useEffectEvent(() => rows[0]!.id !== newestSeen && select(rows[0]!.id));
  const onHide = useEffectEvent(() => setNewestSeen(rows[0]!.id));
  useEffect(() => {
    onShow();
    return () => onHide();
  }, []);

  const list = (
    <CallList
      rows={rows}
      query={query}
      selectedIndex={selectedIndex}
      onSelect={select}
      chosen={chosenIds}
      onChoose={setChosenIds}
    />
  );
  return (
    <>
      <Split
        name="log"
        initial={0.42}
        upperNeeds={rows.length * ROW_HEIGHT}
        upper={list}
        lower={<CallDetails id={rows[selectedIndex]!.id} onReplayed={select} />}
      />
      {chosen.length > 0 && (
        <div className="toolbar log-chosen">
          <output className="grow truncate">{chosen.length.toLocaleString('en-US')} chosen</output>
          <Button icon={Download} onClick={() => attempt(exportLog(log, chosen))}>
            Export
          </Button>
          <IconButton icon={X} label="Choose none" onClick={() => setChosenIds(new Set())} />
        </div>
      )}
    </>
  );
}
