import '../theme.css';
import '../base.css';
import { createRoot } from 'react-dom/client';
import { PanelContext } from '../hooks.ts';
import { Panel } from '../panel.ts';
import type { Services } from '../services.ts';
import { App } from './App.tsx';
import { callHooks, watchOtherAgents } from './call-hooks.ts';

export function mount(container: HTMLElement, services: Services): void {
  const panel = new Panel(services, callHooks);
  watchOtherAgents(panel);
  createRoot(container).render(
    <PanelContext value={panel}>
      <App />
    </PanelContext>,
  );
}
