import { Hand, LoaderCircle, Square, SquareCheck } from 'lucide-react';
import { memo, useLayoutEffect, useRef } from 'react';
import type { KeyboardEvent, MouseEvent, ReactNode } from 'react';
import { useStore } from 'zustand';
import { requestMatching } from '../../../core/calls/log/rows.ts';
import type { LogRow } from '../../../core/calls/log/entry.ts';
import { Badge } from '../../components/Badge.tsx';
import { ListBox } from '../../components/ListBox.tsx';
import { Marked } from '../../components/Marked.tsx';
import { usePanel } from '../../hooks.ts';
import { FindingBadge } from '../result/FindingBadge.tsx';
import { OutcomeBadge } from '../result/OutcomeBadge.tsx';
import { callsUnderWay } from './log-hooks.ts';
import { CALLER_NAMES, fateOf, shortTime } from './labels.ts';

export const ROW_HEIGHT = 40;

interface CallListProps {
  rows: readonly LogRow[];
  query: string;
  selectedIndex: number;
  onSelect: (id: string) => void;
  /** The rows that are ticked, for an export or an eval. */
  chosen: ReadonlySet<string>;
  onChoose: (chosen: ReadonlySet<string>) => void;
}

export function CallList(props: CallListProps): ReactNode {
  const { rows, query, selectedIndex, chosen, onChoose } = props;
  const frame = useRef<HTMLDivElement>(null);

  // New calls arrive at the top. A list that is scrolled down keeps showing the same rows.
  const firstId = useRef<string>(undefined);
  useLayoutEffect(() => {
    const list = frame.current!.firstElementChild!;
    const arrived = list.scrollTop > 0 ? rows.findIndex(({ id }) => id === firstId.current) : 0;
    if (arrived > 0) list.scrollTop += arrived * ROW_HEIGHT;
    firstId.current = rows[0]?.id;
  }, [rows]);

  const toggle = (id: string): void => {
    const next = new Set(chosen);
    if (!next.delete(id)) next.add(id);
    onChoose(next);
  };
  const chooseAll = (some: readonly LogRow[]): void =>
    onChoose(new Set([...chosen, ...some.map(({ id }) => id)]));

  const onClick = (event: MouseEvent): void => {
    const target = event.target as Element;
    const option = target.closest('[role=option]');
    if (!option) return;
    const index = Number(option.ariaPosInSet) - 1;
    if (event.shiftKey) {
      chooseAll(rows.slice(Math.min(index, selectedIndex), Math.max(index, selectedIndex) + 1));
    } else if (event.ctrlKey || event.metaKey || target.closest('.log-tick')) {
      toggle(rows[index]!.id);
    }
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === ' ') toggle(rows[selectedIndex]!.id);
    else if (event.key === 'a' && (event.ctrlKey || event.metaKey)) chooseAll(rows);
    else if (event.key === 'Escape') onChoose(new Set());
    else return;
    event.preventDefault();
  };

  return (
    <div ref={frame} className="view log-list" role="none" onClick={onClick} onKeyDown={onKeyDown}>
      <ListBox
        label="Calls"
        items={rows}
        rowHeight={ROW_HEIGHT}
        keyOf={({ id }) => id}
        selectedIndex={selectedIndex}
        onSelect={({ id }) => props.onSelect(id)}
        attributesOf={({ tool }) => ({ 'data-agent-action': 'log.select', 'data-call': tool })}
      >
        {(row) => <CallRow row={row} query={query} isChosen={chosen.has(row.id)} />}
      </ListBox>
    </div>
  );
}

const CallRow = memo(function CallRow(props: { row: LogRow; query: string; isChosen: boolean }) {
  const { row, query, isChosen } = props;
  const phase = useStore(callsUnderWay(usePanel()), (calls) => calls[row.id]?.phase);
  const isRunning = row.sent && phase !== 'waiting';
  return (
    <>
      <span className="log-tick" data-chosen={isChosen} title="Choose this call (Space)">
        {isChosen ? <SquareCheck role="img" aria-label="Chosen" /> : <Square />}
      </span>
      <span className="log-row">
        <span className="code truncate log-tool">
          <Marked text={row.tool} query={query} />
        </span>
        <span className="row">
          {row.dryRun && <Badge tone="info">dry run</Badge>}
          <FindingBadge finding={row.finding} />
          {row.owner ? (
            <Badge icon={isRunning ? LoaderCircle : Hand}>
              {isRunning ? 'running' : 'waiting'}
            </Badge>
          ) : (
            <OutcomeBadge outcome={row.outcome} />
          )}
        </span>
        <span className="quiet truncate">
          {shortTime(row.startedAt)} · {CALLER_NAMES[row.caller]} ·{' '}
          <Marked text={requestMatching(row, query) ?? row.args} query={query} />
        </span>
        <span className="quiet">{!row.owner && fateOf(row)}</span>
      </span>
    </>
  );
});
