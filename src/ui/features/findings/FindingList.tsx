import { Fragment, useMemo, useState, type ReactNode } from 'react';
import type { Finding } from '../../../core/runs/report/finding.ts';
import { ListBox } from '../../components/ListBox.tsx';
import { rowsOf, type Row } from './rows.ts';
import { SeverityIcon } from './SeverityIcon.tsx';
import './Findings.css';

const ROW_HEIGHT = 24;

interface FindingListProps<T extends Finding> {
  findings: readonly T[];
  onSelect?: (finding: T) => void;
  /** Enter on the selected finding. */
  onOpen?: (finding: T) => void;
  detailsOf: (finding: T) => ReactNode;
  /** Lays out the list, which needs so many pixels, and the selected finding's details. */
  children: (parts: { upper: ReactNode; upperNeeds: number; lower: ReactNode }) => ReactNode;
}

/** The findings of any run, by tool, with one of them selected. There must be at least one. */
export function FindingList<T extends Finding>(props: FindingListProps<T>): ReactNode {
  const { findings, onSelect, onOpen, detailsOf, children } = props;
  const rows = useMemo(() => rowsOf(findings), [findings]);
  const [chosenKey, setChosenKey] = useState<string>();
  // Row 0 is a heading.
  const index = Math.max(
    1,
    rows.findIndex(({ key }) => key === chosenKey),
  );
  const selected = rows[index]!;
  const upper = (
    <ListBox
      label="Findings"
      items={rows}
      rowHeight={ROW_HEIGHT}
      keyOf={({ key }) => key}
      selectedIndex={index}
      isHeading={({ finding }) => !finding}
      attributesOf={({ finding }) => ({
        'data-rule': finding?.rule,
        'data-severity': finding?.severity,
        'data-about': finding?.tool,
      })}
      onSelect={({ key, finding }) => {
        setChosenKey(key);
        onSelect?.(finding!);
      }}
      onOpen={({ finding }) => onOpen?.(finding!)}
    >
      {({ tool, finding }) => <RowContent tool={tool} finding={finding} />}
    </ListBox>
  );
  const lower = <Fragment key={selected.key}>{detailsOf(selected.finding!)}</Fragment>;
  return children({ upper, upperNeeds: rows.length * ROW_HEIGHT, lower });
}

function RowContent({ tool, finding }: Omit<Row<Finding>, 'key'>): ReactNode {
  if (!finding) {
    const className = `truncate finding-heading ${tool === undefined ? '' : 'code'}`;
    return <span className={className}>{tool ?? 'This page'}</span>;
  }
  return (
    <>
      <SeverityIcon severity={finding.severity} />
      <span className="visually-hidden">
        {finding.severity} in {tool ?? 'the page'}:
      </span>
      <span className="truncate grow" title={finding.message}>
        {finding.message}
      </span>
      <span className="quiet code finding-rule">{finding.rule}</span>
    </>
  );
}
