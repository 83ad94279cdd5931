import type { ReactNode } from 'react';
import { describeFrame } from '../../../core/tools/same-tool.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { Button } from '../../components/Button.tsx';
import { usePanel } from '../../hooks.ts';

/** The list above shows the rest. */
const MOST_CHOICES = 5;

/** One button for each frame that has a tool of the chosen name. */
export function FrameChoices({ tools }: { tools: Tool[] }): ReactNode {
  const panel = usePanel();
  return (
    <div className="frame-choices" role="group" aria-label="Frames that have this tool">
      {tools.slice(0, MOST_CHOICES).map((tool) => {
        const where = tool.frame ? describeFrame(tool.frame) : 'the page itself';
        return (
          <Button key={tool.id} title={where} onClick={() => panel.showTool(tool)}>
            <span className="truncate">Use {where}</span>
          </Button>
        );
      })}
    </div>
  );
}
