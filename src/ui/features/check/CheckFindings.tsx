import { SquarePen, Terminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { checkRuleOf } from '../../../core/runs/check/all-rules.ts';
import { repeatCommand, shownInput } from '../../../core/runs/check/repeat.ts';
import type { CheckFinding } from '../../../core/runs/check/report.ts';
import { Button } from '../../components/Button.tsx';
import { CopyButton } from '../../components/CopyButton.tsx';
import { Split } from '../../components/Split.tsx';
import { usePanel } from '../../hooks.ts';
import type { Panel } from '../../panel.ts';
import { FindingDetails } from '../findings/FindingDetails.tsx';
import { FindingList } from '../findings/FindingList.tsx';
import { openInForm } from '../form/open-in-form.ts';
import { holdsWrites } from '../form/run-draft.ts';
import { AllowReads } from '../reads/AllowReads.tsx';
import { maskerOf } from '../secrets/masker.ts';
import { RegisteredAt } from '../source/RegisteredAt.tsx';

/** A run from the form is the user's own, and would send what the check has held. */
function open(panel: Panel, { subject, args, wasHeld }: CheckFinding): void {
  if (wasHeld) holdsWrites(panel).setState(true, true);
  openInForm(panel, subject, args);
}

export function CheckFindings({ findings }: { findings: CheckFinding[] }): ReactNode {
  const panel = usePanel();
  return (
    <FindingList
      findings={findings}
      onOpen={(finding) => open(panel, finding)}
      detailsOf={(finding) => <Details finding={finding} />}
    >
      {(parts) => <Split name="check" initial={0.35} {...parts} />}
    </FindingList>
  );
}

function Details({ finding }: { finding: CheckFinding }): ReactNode {
  const panel = usePanel();
  const masker = maskerOf(panel);
  const { subject } = finding;
  const steps = stepsOf(finding);
  return (
    <FindingDetails
      finding={{ ...finding, args: shownInput(finding, masker) }}
      rule={checkRuleOf(finding)}
      facts={{ Registered: subject.registeredAt && <RegisteredAt tool={subject} /> }}
    >
      <AllowReads tool={subject} lines={finding.readLines} />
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
      {steps && <p className="quiet">{steps}</p>}
    </FindingDetails>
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
