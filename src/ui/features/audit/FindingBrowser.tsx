import { useMemo, useState, type ReactNode } from 'react';
import type { AuditFinding } from '../../../core/runs/lint/audit.ts';
import { ListBox } from '../../components/ListBox.tsx';
import { Split } from '../../components/Split.tsx';
import { usePanel } from '../../hooks.ts';
import { FindingDetails } from './FindingDetails.tsx';
import type { Report } from './report.ts';
import { rowsOf, type Row } from './rows.ts';
import { SeverityIcon } from './SeverityIcon.tsx';

const ROW_HEIGHT = 24;

interface FindingBrowserProps {
  report: Report;
  findings: readonly AuditFinding[];
}

export function FindingBrowser({
  report: { tab, frames },
  findings,
}: FindingBrowserProps): ReactNode {
  const panel = usePanel();
  const rows = useMemo(() => rowsOf(findings), [findings]);
  const [chosenKey, setChosenKey] = useState<string>();
  const [unseenKey, setUnseenKey] = useState<string>();
  // Row 0 is a heading.
  const index = Math.max(
    1,
    rows.findIndex(({ key }) => key === chosenKey),
  );
  const selected = rows[index]!;

  const highlight = async ({ key, finding }: Row): Promise<void> => {
    const frame = frames.find(({ id }) => id === finding?.element?.frameId);
    if (!frame) return;
    const shown = tab.host.markup.highlight(frame, finding!.element!.key);
    setUnseenKey((await shown.catch(() => false)) ? undefined : key);
  };
  const toolOf = ({ finding, tool }: Row) =>
    finding?.subject ?? frames.flatMap(({ tools }) => tools).find(({ name }) => name === tool);
  const tool = toolOf(selected);
  const showTool = tool && (() => panel.showTool(tool));

  const list = (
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
      })}
      onSelect={(row) => {
        setChosenKey(row.key);
        void highlight(row);
      }}
      onOpen={(row) => (row.finding?.element ? void highlight(row) : showTool?.())}
    >
      {(row) => <RowContent tool={row.tool} finding={row.finding} />}
    </ListBox>
  );
  const details = (
    <FindingDetails
      finding={selected.finding!}
      showOrigin={frames.some(({ origin }) => origin !== frames[0]!.origin)}
      isUnseen={unseenKey === selected.key}
      onHighlight={() => void highlight(selected)}
      onShowTool={showTool}
    />
  );
  return (
    <Split
      name="audit"
      initial={0.55}
      upperNeeds={rows.length * ROW_HEIGHT}
      upper={list}
      lower={details}
    />
  );
}

function RowContent({ tool, finding }: Omit<Row, 'key'>): ReactNode {
  if (!finding) {
    const className = `truncate audit-heading ${tool === undefined ? '' : 'code'}`;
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
      <span className="quiet code audit-rule">{finding.rule}</span>
    </>
  );
}
