import { SquarePen, Terminal } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { checkRuleOf } from '../../../core/runs/check/all-rules.ts';
import { repeatCommand, shownInput } from '../../../core/runs/check/repeat.ts';
import type { CheckFinding } from '../../../core/runs/check/report.ts';
import { byTool } from '../../../core/runs/lint/summary.ts';
import { toolKey } from '../../../core/tools/tool.ts';
import { clip } from '../../../core/base/text.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { CopyButton } from '../../components/CopyButton.tsx';
import { ListBox } from '../../components/ListBox.tsx';
import { Split } from '../../components/Split.tsx';
import { usePanel } from '../../hooks.ts';
import type { Panel } from '../../panel.ts';
import { Advice } from '../audit/Advice.tsx';
import { SeverityIcon } from '../audit/SeverityIcon.tsx';
import { openInForm } from '../form/open-in-form.ts';
import { holdsWrites } from '../form/run-draft.ts';
import { AllowReads } from '../reads/AllowReads.tsx';
import { maskerOf } from '../secrets/masker.ts';
import { RegisteredAt } from '../source/RegisteredAt.tsx';

const ROW_HEIGHT = 24;
/** The form has all of it. */
const LONGEST_INPUT = 1000;

const keyOf = ({ rule, subject }: CheckFinding): string =>
  `${rule} ${subject.frameId} ${toolKey(subject)}`;

/** A run from the form is the user's own, and would send what the check has held. */
function open(panel: Panel, { subject, args, wasHeld }: CheckFinding): void {
  if (wasHeld) holdsWrites(panel).setState(true, true);
  openInForm(panel, subject, args);
}

export function CheckFindings({ findings }: { findings: CheckFinding[] }): ReactNode {
  const panel = usePanel();
  const rows = useMemo(() => [...byTool(findings).values()].flat(), [findings]);
  const [chosenKey, setChosenKey] = useState<string>();
  const selected = rows.find((row) => keyOf(row) === chosenKey) ?? rows[0]!;
  const list = (
    <ListBox
      label="Findings"
      items={rows}
      rowHeight={ROW_HEIGHT}
      keyOf={keyOf}
      selectedIndex={rows.indexOf(selected)}
      attributesOf={({ rule, severity }) => ({
        'data-check-rule': rule,
        'data-severity': severity,
      })}
      onSelect={(row) => setChosenKey(keyOf(row))}
      onOpen={(row) => open(panel, row)}
    >
      {({ severity, tool, rule }) => (
        <>
          <SeverityIcon severity={severity} label={severity} />
          <span className="truncate grow code">{tool}</span>
          <span className="quiet check-rule">{rule}</span>
        </>
      )}
    </ListBox>
  );
  return (
    <Split
      name="check"
      initial={0.35}
      upperNeeds={rows.length * ROW_HEIGHT}
      upper={list}
      lower={<Details key={keyOf(selected)} finding={selected} />}
    />
  );
}

function Details({ finding }: { finding: CheckFinding }): ReactNode {
  const panel = usePanel();
  const masker = maskerOf(panel);
  const { severity, tool, message, evidence, subject } = finding;
  const rule = checkRuleOf(finding);
  return (
    <section className="scroll padded stack check-details" aria-label="Finding" tabIndex={0}>
      <h2 className="row wrap">
        <Badge tone={severity}>{severity}</Badge>
        <span className="code">{tool}</span>
      </h2>
      <div>
        <p>{message}</p>
        <ul>
          {evidence.map((line, index) => (
            <li key={index}>{line}</li>
          ))}
        </ul>
      </div>
      <AllowReads tool={subject} lines={finding.readLines} />
      <div>
        <h3>Smallest input</h3>
        <pre>{clip(JSON.stringify(shownInput(finding, masker)), LONGEST_INPUT)}</pre>
        <p className="quiet">{stepsOf(finding)}</p>
      </div>
      <div className="row wrap">
        <Button
          icon={SquarePen}
          data-agent-action="check.open-in-form"
          onClick={() => open(panel, finding)}
        >
          Open in form
        </Button>
        <CopyButton
          labelled
          icon={Terminal}
          label="Copy as command"
          text={() => repeatCommand(finding, masker)}
        />
      </div>
      <Advice title="Why it matters" text={rule.why} />
      <Advice title="How to fix it" text={rule.fix} />
      {subject.registeredAt && (
        <div>
          <h3>Registered</h3>
          <RegisteredAt tool={subject} />
        </div>
      )}
    </section>
  );
}

/** What repeating a finding in the form takes, beyond one press of Run. */
function stepsOf({ rule, subject, after, isInvalid, wasHeld }: CheckFinding): string {
  const makers = after.map((call) => call.tool).filter((name) => name !== subject.name);
  return [
    makers.length > 0 && `Its ids came from a call of ${makers.join(' and ')}.`,
    rule === 'not-idempotent' && 'Run it, and then replay it from the Log with the same key.',
    wasHeld && 'Its form opens with Hold writes ticked.',
    isInvalid && 'It breaks the schema, so the form offers Send anyway.',
  ]
    .filter(Boolean)
    .join(' ');
}
