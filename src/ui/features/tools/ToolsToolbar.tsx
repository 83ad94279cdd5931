import { Download, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../../../core/base/errors.ts';
import type { Masked } from '../../../core/secrets/masked.ts';
import { count } from '../../../core/base/text.ts';
import { IconButton } from '../../components/Button.tsx';
import { CopyButton } from '../../components/CopyButton.tsx';
import { usePanel } from '../../hooks.ts';
import { saveFile } from '../../save-file.ts';
import type { Tab } from '../../services.ts';
import { openNewTool } from '../record/new-tool.ts';

interface ToolsToolbarProps {
  tab: Tab;
  total: number;
  filter: string;
  onFilter: (filter: string) => void;
}

export function ToolsToolbar({ tab, total, filter, onFilter }: ToolsToolbarProps): ReactNode {
  const panel = usePanel();
  const asJson = async (): Promise<Masked> =>
    (await import('./tools-json.ts')).toolsJson(panel, tab);
  const save = (): Promise<void> =>
    asJson().then(
      (json) => saveFile('tools.json', [json]),
      (error: unknown) => panel.alert.setState(`The tools were not saved: ${messageOf(error)}`),
    );

  return (
    <div className="toolbar">
      <input
        className="grow"
        type="search"
        aria-label="Filter tools"
        placeholder="Filter"
        spellCheck={false}
        value={filter}
        onChange={({ target }) => onFilter(target.value)}
      />
      <span className="tool-count quiet">{count(total, 'tool')}</span>
      <IconButton
        icon={Plus}
        label="New tool"
        data-agent-action="record.open"
        onClick={() => openNewTool(panel)}
      />
      <CopyButton label="Copy tools as JSON" text={asJson} />
      <IconButton icon={Download} label="Save tools as JSON" onClick={save} />
    </div>
  );
}
