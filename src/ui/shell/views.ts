import type { ComponentType } from 'react';
import { onDemand } from '../components/on-demand.tsx';
import { ToolsView } from '../features/tools/ToolsView.tsx';
import type { ViewName } from '../panel.ts';

export interface ViewEntry {
  name: ViewName;
  label: string;
  View: ComponentType;
}

/** Only the first is loaded with the panel. */
export const VIEWS: ViewEntry[] = [
  { name: 'tools', label: 'Tools', View: ToolsView },
  {
    name: 'prompt',
    label: 'Prompt',
    View: onDemand(() => import('../features/prompt/PromptView.tsx')),
  },
  { name: 'log', label: 'Log', View: onDemand(() => import('../features/log/LogView.tsx')) },
  {
    name: 'audit',
    label: 'Audit',
    View: onDemand(() => import('../features/audit/AuditView.tsx')),
  },
  {
    name: 'evals',
    label: 'Evals',
    View: onDemand(() => import('../features/evals/EvalsView.tsx')),
  },
  {
    name: 'settings',
    label: 'Settings',
    View: onDemand(() => import('../features/settings/SettingsView.tsx')),
  },
];
