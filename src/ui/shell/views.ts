import type { ComponentType } from 'react';
import { onDemand } from '../components/on-demand.tsx';
import { ToolsView } from '../features/tools/ToolsView.tsx';
import type { ViewName } from '../panel.ts';

export interface ViewEntry {
  name: ViewName;
  label: string;
  View: ComponentType;
}

const found = import.meta.glob<{ default: ComponentType }>([
  '../features/*/*View.tsx',
  '!**/{tools,result}/*',
]);

/** Only the first is loaded with the panel. */
export const VIEWS: ViewEntry[] = [
  { name: 'tools', label: 'Tools', View: ToolsView },
  ...(['Prompt', 'Log', 'Audit', 'Evals', 'Settings'] as const).flatMap((label) => {
    const name = label.toLowerCase() as ViewName;
    const load = found[`../features/${name}/${label}View.tsx`];
    return load ? [{ name, label, View: onDemand(load) }] : [];
  }),
];
