import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { contextCost, type Tool } from '../../../core/tools/tool.ts';
import { count } from '../../../core/wording.ts';
import { IconButton } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { usePanel } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { ToolRunner } from '../form/ToolRunner.tsx';
import { ToolDetails } from './ToolDetails.tsx';
import { ToolEffect } from './ToolEffect.tsx';
import './ToolPane.css';

/** Past this, the whole description is in the tool's JSON. */
const SHOWN_CHARS = 2000;

interface ToolPaneProps {
  tab: Tab;
  tool: Tool;
  present: boolean;
}

export default function ToolPane({ tab, tool, present }: ToolPaneProps): ReactNode {
  const [open, setOpen] = useState(false);
  const { place } = usePanel();
  const { description } = tool;
  const close = (
    <IconButton
      icon={X}
      label="Close this tool"
      onClick={() => place.setState({ tool: undefined })}
    />
  );
  return (
    <div className="tool-pane scroll">
      <header className="tool-header">
        <div className="row">
          <h2 className="grow code">{tool.name.slice(0, SHOWN_CHARS)}</h2>
          <ToolEffect tool={tool} />
        </div>
        {tool.title && <h3>{tool.title.slice(0, SHOWN_CHARS)}</h3>}
        <p className="tool-description">
          {description.length > SHOWN_CHARS ? `${description.slice(0, SHOWN_CHARS)}…` : description}
        </p>
        <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary className="quiet">
            Schema · {tool.source} · {new URL(tool.origin).host || 'local file'} · ≈
            {count(contextCost(tool), 'token')}
          </summary>
          {open && <ToolDetails tool={tool} />}
        </details>
      </header>
      {tool.problem && <Notice tone="warning">{tool.problem}</Notice>}
      {!present && (
        <Notice action={close}>
          This tool is no longer on the page. Its draft is kept for when it returns.
        </Notice>
      )}
      <ToolRunner tab={tab} tool={tool} present={present} />
    </div>
  );
}
