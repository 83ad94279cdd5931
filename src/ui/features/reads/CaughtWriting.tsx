import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { toolKey, type Tool } from '../../../core/tools/tool.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { usePanel } from '../../hooks.ts';
import { caughtWriting, forgetCaught } from './caught-writing.ts';

/** Says why a read needs approval, if it does. With `canForget`, the user can trust it again. */
export function CaughtWriting({ tool, canForget }: { tool: Tool; canForget?: boolean }): ReactNode {
  const panel = usePanel();
  const caught = caughtWriting(panel);
  const { tools } = useStore(caught);
  const key = toolKey(tool);
  if (!tools.includes(key) || panel.effectOf(tool) !== 'read') return null;
  const forget = (): void => forgetCaught(panel, tool);
  return (
    <Notice tone="warning" action={canForget && <Button onClick={forget}>Forget</Button>}>
      This tool is marked as a read, but an earlier call seemed to write. Prompt, Check and Evals
      now ask before calling it.
    </Notice>
  );
}
