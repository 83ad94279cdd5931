import { Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { Button } from '../components/Button.tsx';
import { Notice } from '../components/Notice.tsx';
import { useActiveTab, usePanel } from '../hooks.ts';

/** Keeps Stop in reach for each run whose own view is not showing. */
export function RunsElsewhere(): ReactNode {
  const panel = usePanel();
  const current = useStore(panel.place, ({ view }) => view);
  const activeTab = useActiveTab();
  const hidden = useStore(panel.runs).filter(
    ({ view, tab = activeTab }) => view !== current || tab !== activeTab,
  );
  return hidden.map(({ view, tab, label, stop }) => (
    <Notice
      key={`${view} ${tab?.id}`}
      action={
        <Button icon={Square} data-agent-action="run.stop" onClick={stop}>
          Stop
        </Button>
      }
    >
      {label}
      {tab && tab !== activeTab && ' in another tab'}.
    </Notice>
  ));
}
