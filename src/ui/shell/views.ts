import type { ComponentType } from 'react';
import { onDemand } from '../components/on-demand.tsx';
import { ToolsView } from '../features/tools/ToolsView.tsx';
import type { ViewName } from '../panel.ts';

export interface ViewEntry {
  name: ViewName;
  label: string;
  View: ComponentType;
  /** What this view lacks on a page that was open before it was trusted. */
  untilReload?: string;
}

/** Only the first is loaded with the panel. */
export const VIEWS: ViewEntry[] = [
  {
    name: 'tools',
    label: 'Tools',
    View: ToolsView,
    untilReload: 'You can call its tools now, but their effects and real errors are unknown.',
  },
  {
    name: 'prompt',
    label: 'Prompt',
    View: onDemand(() => import('../features/prompt/PromptView.tsx')),
    untilReload: 'The effects of its tools are unknown, so their calls may need your approval.',
  },
  {
    name: 'log',
    label: 'Log',
    View: onDemand(() => import('../features/log/LogView.tsx')),
    untilReload: 'Its real errors, and calls by other agents, are missing from the log.',
  },
  {
    name: 'audit',
    label: 'Audit',
    View: onDemand(() => import('../features/audit/AuditView.tsx')),
    untilReload: 'The effects and scopes of its tools cannot be checked or compared.',
  },
  {
    name: 'check',
    label: 'Check',
    View: onDemand(() => import('../features/check/CheckView.tsx')),
    untilReload: 'The effects of its tools are unknown, so none of them counts as a read.',
  },
  {
    name: 'evals',
    label: 'Evals',
    View: onDemand(() => import('../features/evals/EvalsView.tsx')),
    untilReload: 'The effects and real errors of its tools are unknown.',
  },
  {
    name: 'settings',
    label: 'Settings',
    View: onDemand(() => import('../features/settings/SettingsView.tsx')),
  },
];
