import { ScrollText, SearchX, X } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { messageOf } from '../../../core/base/errors.ts';
import { LIMITS } from '../../../core/base/limits.ts';
import { filterRows, type LogFilter } from '../../../core/calls/log/rows.ts';
import { count } from '../../../core/base/text.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { EmptyState } from '../../components/EmptyState.tsx';
import { Notice } from '../../components/Notice.tsx';
import { usePanel } from '../../hooks.ts';
import { CallBrowser } from './CallBrowser.tsx';
import { LogToolbar } from './LogToolbar.tsx';
import { logOf } from './record-call.ts';
import type { Attempt, Report } from './transfer.ts';
import './LogView.css';

const NO_FILTER: LogFilter = { text: '' };

export default function LogView(): ReactNode {
  const log = logOf(usePanel());
  const { rows, dropped, failure } = useStore(log.state);
  const [filter, setFilter] = useState(NO_FILTER);
  const [report, setReport] = useState<Report>();
  const shown = useMemo(() => filterRows(rows ?? [], filter), [rows, filter]);
  useEffect(() => void log.load(), [log]);

  const attempt: Attempt = (action) =>
    action.then(
      (outcome) => setReport(outcome ?? undefined),
      (error: unknown) => setReport({ tone: 'error', lines: [messageOf(error)] }),
    );

  if (!rows) return null;
  return (
    <div className="view">
      <LogToolbar
        filter={filter}
        onFilter={setFilter}
        shown={shown}
        total={rows.length}
        attempt={attempt}
      />
      {failure && (
        <Notice tone="error">
          Calls still work, but they are not being saved. Export them before you close the panel.{' '}
          {failure}
        </Notice>
      )}
      {report && (
        <Notice
          tone={report.tone}
          action={<IconButton icon={X} label="Dismiss" onClick={() => setReport(undefined)} />}
        >
          {report.lines.map((line) => (
            <p key={line}>{line}</p>
          ))}
        </Notice>
      )}
      {dropped > 0 && (
        <output className="quiet log-dropped">
          The oldest {count(dropped, 'call was', 'calls were')} removed: the log keeps{' '}
          {count(LIMITS.logCalls, 'call')} or {LIMITS.logSize / 2 ** 20} MB.
        </output>
      )}
      {rows.length === 0 && (
        <EmptyState icon={ScrollText} title="No calls yet">
          Every call shows up here: yours, the model's, and other agents' while this panel is open.
        </EmptyState>
      )}
      {rows.length > 0 && shown.length === 0 && (
        <EmptyState
          icon={SearchX}
          title="Nothing matches"
          action={<Button onClick={() => setFilter(NO_FILTER)}>Show all calls</Button>}
        >
          The filter reads a call's tool, its origin, and the start of its arguments and its result.
        </EmptyState>
      )}
      {shown.length > 0 && (
        <CallBrowser rows={shown} query={filter.text.trim()} attempt={attempt} />
      )}
    </div>
  );
}
