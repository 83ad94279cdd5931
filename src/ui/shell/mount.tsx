import '../theme.css';
import '../base.css';
import { createRoot } from 'react-dom/client';
import { PanelContext } from '../hooks.ts';
import { Panel } from '../panel.ts';
import type { Services } from '../services.ts';
import { App } from './App.tsx';

export function mount(container: HTMLElement, services: Services): void {
  createRoot(container).render(
    <PanelContext value={new Panel(services)}>
      <App />
    </PanelContext>,
  );
}
