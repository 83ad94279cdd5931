import { Crosshair, Wrench } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ruleOf } from '../../../core/runs/lint/all-rules.ts';
import type { AuditFinding } from '../../../core/runs/lint/audit.ts';
import { listTools } from '../../../core/tools/host.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { Button } from '../../components/Button.tsx';
import { Split } from '../../components/Split.tsx';
import { usePanel } from '../../hooks.ts';
import { FindingDetails } from '../findings/FindingDetails.tsx';
import { FindingList } from '../findings/FindingList.tsx';
import { RegisteredAt } from '../source/RegisteredAt.tsx';
import type { Report } from './report.ts';

interface FindingBrowserProps {
  report: Report;
  findings: readonly AuditFinding[];
}

export function FindingBrowser({
  report: { tab, frames },
  findings,
}: FindingBrowserProps): ReactNode {
  const panel = usePanel();
  /** The element that could not be highlighted. */
  const [unseenKey, setUnseenKey] = useState<number>();

  const highlight = async ({ element }: AuditFinding): Promise<void> => {
    const frame = frames.find(({ id }) => id === element?.frameId);
    if (!frame) return;
    const isShown = await tab.host.markup.highlight(frame, element!.key).catch(() => false);
    setUnseenKey(isShown ? undefined : element!.key);
  };
  const toolOf = ({ subject, tool }: AuditFinding): Tool | undefined =>
    subject ?? listTools(frames).find(({ name }) => name === tool);
  const open = (finding: AuditFinding): void => {
    if (finding.element) void highlight(finding);
    else if (toolOf(finding)) panel.showTool(toolOf(finding)!);
  };
  const detailsOf = (finding: AuditFinding): ReactNode => {
    const { element, subject, origin } = finding;
    const tool = toolOf(finding);
    const facts = {
      Origin: frames.some((frame) => frame.origin !== frames[0]!.origin) && origin,
      Registered: subject?.registeredAt && <RegisteredAt tool={subject} />,
    };
    return (
      <FindingDetails finding={finding} rule={ruleOf(finding)} facts={facts}>
        {(element ?? tool) && (
          <div className="row wrap">
            {element && (
              <Button
                icon={Crosshair}
                data-agent-action="audit.highlight"
                onClick={() => void highlight(finding)}
              >
                Highlight in the page
              </Button>
            )}
            {tool && (
              <Button icon={Wrench} onClick={() => panel.showTool(tool)}>
                Show the tool
              </Button>
            )}
          </div>
        )}
        {element && element.key === unseenKey && (
          <output className="quiet">The element is hidden, or has been removed.</output>
        )}
      </FindingDetails>
    );
  };
  return (
    <FindingList
      findings={findings}
      onSelect={(finding) => void highlight(finding)}
      onOpen={open}
      detailsOf={detailsOf}
    >
      {(parts) => <Split name="audit" initial={0.55} {...parts} />}
    </FindingList>
  );
}
