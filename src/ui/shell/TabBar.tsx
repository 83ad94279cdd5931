import { Settings } from 'lucide-react';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { IconButton } from '../components/Button.tsx';
import { usePanel } from '../hooks.ts';
import './TabBar.css';
import { VIEWS } from './views.ts';

const TABS = VIEWS.filter(({ name }) => name !== 'settings');

function moveFocus({ key, currentTarget }: KeyboardEvent<HTMLElement>, index: number): void {
  const next = { ArrowRight: index + 1, ArrowLeft: index - 1, Home: 0, End: -1 }[key];
  if (next === undefined) return;
  const tab = [...currentTarget.parentElement!.children].at(next % TABS.length) as HTMLElement;
  tab.focus();
  tab.click();
}

export function TabBar(): ReactNode {
  const { place, asking } = usePanel();
  const asks = useStore(asking);
  const current = useStore(place, ({ view }) => view);
  const inSettings = current === 'settings';
  // Closing Settings returns to the view from which it was opened.
  const [lastView, setLastView] = useState(current);
  if (!inSettings && current !== lastView) setLastView(current);
  return (
    <div className="tab-bar">
      <div className="tab-list" role="tablist" aria-label="Views">
        {TABS.map(({ name, label }, index) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={name === current}
            data-asking={asks[name] || undefined}
            title={asks[name] ? 'A call waits for your approval' : undefined}
            tabIndex={name === current || (inSettings && index === 0) ? 0 : -1}
            onClick={() => place.setState({ view: name })}
            onKeyDown={(event) => moveFocus(event, index)}
          >
            {label}
          </button>
        ))}
      </div>
      <IconButton
        icon={Settings}
        label="Settings"
        aria-pressed={inSettings}
        onClick={() => place.setState({ view: inSettings ? lastView : 'settings' })}
      />
    </div>
  );
}
