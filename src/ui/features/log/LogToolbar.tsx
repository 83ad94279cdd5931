import { Download, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { CALLERS, OUTCOMES } from '../../../core/calls/record.ts';
import type { LogRow } from '../../../core/calls/log/entry.ts';
import type { LogFilter } from '../../../core/calls/log/rows.ts';
import { count } from '../../../core/base/text.ts';
import { IconButton } from '../../components/Button.tsx';
import { ConfirmDialog } from '../../components/ConfirmDialog.tsx';
import { OpenFileButton } from '../../components/OpenFileButton.tsx';
import { usePanel } from '../../hooks.ts';
import { logOf } from './record-call.ts';
import { exportLog, importLog, type Attempt } from './transfer.ts';
import { CALLER_NAMES } from './labels.ts';

interface LogToolbarProps {
  filter: LogFilter;
  onFilter: (filter: LogFilter) => void;
  shown: readonly LogRow[];
  total: number;
  attempt: Attempt;
}

export function LogToolbar({
  filter,
  onFilter,
  shown,
  total,
  attempt,
}: LogToolbarProps): ReactNode {
  const panel = usePanel();
  const log = logOf(panel);
  const [clearing, setClearing] = useState(false);
  const isFiltered = shown.length < total;
  const clear = (): void => {
    setClearing(false);
    void attempt(log.clear());
  };

  return (
    <>
      <div className="toolbar log-tools">
        <input
          type="search"
          className="grow"
          aria-label="Filter calls"
          placeholder="Filter calls"
          value={filter.text}
          onChange={(event) => onFilter({ ...filter, text: event.target.value })}
        />
        <IconButton
          icon={Download}
          label={isFiltered ? 'Export the calls shown' : 'Export the log'}
          data-agent-action="log.export"
          disabled={shown.length === 0}
          onClick={() => attempt(exportLog(log, shown))}
        />
        <OpenFileButton
          label="Import a log"
          accept=".jsonl,.ndjson,.json,.txt"
          onFile={(file) => attempt(importLog(panel, file))}
        />
        <IconButton
          icon={Trash2}
          label="Clear the log"
          data-agent-action="log.clear"
          disabled={total === 0}
          onClick={() => setClearing(true)}
        />
      </div>
      <div className="toolbar log-choices">
        <Choice
          label="Outcome"
          values={OUTCOMES}
          value={filter.outcome}
          onChange={(outcome) => onFilter({ ...filter, outcome })}
        />
        <Choice
          label="Caller"
          values={CALLERS}
          nameOf={(caller) => CALLER_NAMES[caller]}
          value={filter.caller}
          onChange={(caller) => onFilter({ ...filter, caller })}
        />
        <span className="quiet grow truncate log-count">
          {isFiltered
            ? `${shown.length.toLocaleString('en-US')} of ${total.toLocaleString('en-US')}`
            : count(total, 'call')}
        </span>
      </div>
      {clearing && (
        <ConfirmDialog
          title="Clear the log?"
          confirmLabel="Clear"
          onConfirm={clear}
          onCancel={() => setClearing(false)}
        >
          <p>This deletes {count(total, 'call')}, of every site and in every window.</p>
        </ConfirmDialog>
      )}
    </>
  );
}

interface ChoiceProps<T> {
  label: string;
  values: readonly T[];
  nameOf?: (value: T) => string;
  value: T | undefined;
  onChange: (value: T | undefined) => void;
}

function Choice<T extends string>(props: ChoiceProps<T>): ReactNode {
  return (
    <select
      aria-label={props.label}
      value={props.value ?? ''}
      onChange={({ target }) => props.onChange(props.values.find((each) => each === target.value))}
    >
      <option value="">Any {props.label.toLowerCase()}</option>
      {props.values.map((value) => (
        <option key={value} value={value}>
          {props.nameOf?.(value) ?? value}
        </option>
      ))}
    </select>
  );
}
