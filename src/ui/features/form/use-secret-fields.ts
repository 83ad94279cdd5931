import { useMemo } from 'react';
import { useStore } from 'zustand';
import { fieldOf } from '../../../core/secrets/fields.ts';
import { toolKey, type Tool } from '../../../core/tools/tool.ts';
import { usePanel } from '../../hooks.ts';
import { withNotSecret } from '../../settings.ts';
import type { FormContext } from './fields/context.ts';

/** The tool with the fields that the user has declared not secret, and the way to declare one. */
export function useSecretFields(tool: Tool): Pick<FormContext, 'tool' | 'declareNotSecret'> {
  const { settings } = usePanel();
  const notSecret = useStore(settings, (state) => state.notSecret[toolKey(tool)]);
  return useMemo(
    () => ({
      tool: { ...tool, notSecret },
      declareNotSecret: (path, isNotSecret) =>
        settings.setState(withNotSecret(toolKey(tool), fieldOf(path), isNotSecret)),
    }),
    [settings, tool, notSecret],
  );
}
