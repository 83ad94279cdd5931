import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { effectLabel } from '../../../core/tools/effect.ts';
import { toolKey, type Tool } from '../../../core/tools/tool.ts';
import { Badge } from '../../components/Badge.tsx';
import { EffectBadge } from '../../components/EffectBadge.tsx';
import { useActiveTab, usePanel } from '../../hooks.ts';

/** The effect that the user has set for a tool, else the one that it declares. */
export function ToolEffect({ tool }: { tool: Tool }): ReactNode {
  const own = useStore(usePanel().settings, ({ effects }) => effects[toolKey(tool)]);
  const isDraft = useActiveTab()?.draft?.name === tool.name;
  return (
    <>
      {isDraft && (
        <Badge tone="special" title="Toolscope registered it, until the page reloads">
          draft
        </Badge>
      )}
      <EffectBadge effect={effectLabel(tool, own)} />
    </>
  );
}
