import { ScanSearch, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeFrame } from '../../../core/tools/same-tool.ts';
import { contextCost, toolKey, type Tool } from '../../../core/tools/tool.ts';
import { count } from '../../../core/base/text.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { useFrames, usePanel, useTabState } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { tabState } from '../../tab-state.ts';
import { requestCheck } from '../check/check-state.ts';
import { ToolRunner } from '../form/ToolRunner.tsx';
import { FrameChoices } from './FrameChoices.tsx';
import { CaughtWriting } from '../reads/CaughtWriting.tsx';
import { SeenBy } from './SeenBy.tsx';
import { ToolDetails } from './ToolDetails.tsx';
import { ToolEffect } from './ToolEffect.tsx';
import './ToolPane.css';

/** A longer text is cut off. The tool's JSON has all of it. */
const SHOWN_CHARS = 2000;

/** The `toolKey` of the tool whose details are open. */
const detailsOf = tabState<string | undefined>(undefined);

interface ToolPaneProps {
  tab: Tab;
  tool: Tool;
  present: boolean;
  others: Tool[];
}

export default function ToolPane({ tab, tool, present, others }: ToolPaneProps): ReactNode {
  const panel = usePanel();
  const [detailed, setDetailed] = useTabState(detailsOf, tab);
  const open = detailed === toolKey(tool);
  const { description } = tool;
  return (
    <div className="tool-pane scroll">
      <header className="tool-header">
        <div className="row">
          <h2 className="grow code">{tool.name.slice(0, SHOWN_CHARS)}</h2>
          <ToolEffect tool={tool} />
          <Button
            variant="quiet"
            icon={ScanSearch}
            disabled={!present}
            title="Call this tool with made-up input, and see whether it does what it declares"
            data-agent-action="tool.check"
            onClick={() => requestCheck(panel, tab, tool)}
          >
            Check
          </Button>
        </div>
        {tool.frame && (
          <p className="quiet truncate" title={tool.frame.url}>
            In {describeFrame(tool.frame)}
          </p>
        )}
        {tool.title && <h3>{tool.title.slice(0, SHOWN_CHARS)}</h3>}
        <p className="tool-description">
          {description.length > SHOWN_CHARS ? `${description.slice(0, SHOWN_CHARS)}…` : description}
        </p>
        <details
          open={open}
          onToggle={({ currentTarget }) =>
            setDetailed(currentTarget.open ? toolKey(tool) : undefined)
          }
        >
          <summary className="quiet">
            Schema · {tool.source} · {new URL(tool.origin).host || 'local file'} · ≈
            {count(contextCost(tool), 'token')}
          </summary>
          {open && <ToolDetails tool={tool} />}
        </details>
        {present && <SeenBy tab={tab} tool={tool} />}
      </header>
      {tool.problem && <Notice tone="warning">{tool.problem}</Notice>}
      <CaughtWriting tool={tool} canForget />
      {!present && <GoneNotice tab={tab} tool={tool} others={others} />}
      <ToolRunner tab={tab} tool={tool} present={present} />
    </div>
  );
}

function GoneNotice({ tab, tool, others }: Omit<ToolPaneProps, 'present'>): ReactNode {
  const chosen = usePanel().chosenTool(tab);
  const isOnSite = useFrames(tab).some(({ origin }) => origin === tool.origin);
  const close = (
    <IconButton icon={X} label="Close this tool" onClick={() => chosen.setState(undefined, true)} />
  );
  return (
    <Notice action={close}>
      {others.length > 0 ? (
        <>
          This tool is no longer where you picked it, but another frame has a tool with the same
          name.
          <FrameChoices tools={others} />
        </>
      ) : (
        <>
          This tool{!isOnSite && `, from ${tool.origin},`} is no longer on the page. Its draft is
          kept for when it returns.
        </>
      )}
    </Notice>
  );
}
