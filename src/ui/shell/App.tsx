import { X } from 'lucide-react';
import { Activity, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { IconButton } from '../components/Button.tsx';
import { Contained } from '../components/Contained.tsx';
import { Notice } from '../components/Notice.tsx';
import { onDemand } from '../components/on-demand.tsx';
import { ReloadNotice } from '../features/sites/ReloadNotice.tsx';
import { usePanel } from '../hooks.ts';
import { RunsElsewhere } from './RunsElsewhere.tsx';
import { TabBar } from './TabBar.tsx';
import { VIEWS } from './views.ts';

const HeldWriteCard = onDemand(() => import('../features/approvals/HeldWriteCard.tsx'));

export function App(): ReactNode {
  const panel = usePanel();
  const current = useStore(panel.place, (place) => place.view);
  const alert = useStore(panel.alert);
  const [held, ...others] = useStore(panel.held);
  // A view stays mounted once opened, so that its scroll position and half-typed text are kept.
  const [opened, setOpened] = useState([current]);
  if (!opened.includes(current)) setOpened([...opened, current]);

  const untilReload = VIEWS.find(({ name }) => name === current)?.untilReload;
  const dismiss = (
    <IconButton icon={X} label="Dismiss" onClick={() => panel.alert.setState(undefined, true)} />
  );
  return (
    <main className="view app">
      <h1 className="visually-hidden">Toolscope</h1>
      <TabBar />
      {alert && (
        <Notice tone="error" action={dismiss}>
          {alert}
        </Notice>
      )}
      <RunsElsewhere />
      {untilReload && <ReloadNotice>{untilReload}</ReloadNotice>}
      {VIEWS.filter(({ name }) => opened.includes(name)).map(({ name, label, View }) => (
        <Activity key={name} mode={name === current ? 'visible' : 'hidden'}>
          <div className="view" role="tabpanel" aria-label={label}>
            <Contained>
              <View />
            </Contained>
          </div>
        </Activity>
      ))}
      {held && <HeldWriteCard key={held.id} write={held} others={others.length} />}
    </main>
  );
}
