import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { Contained } from '../../components/Contained.tsx';
import { EmptyState } from '../../components/EmptyState.tsx';
import { onDemand } from '../../components/on-demand.tsx';
import { Split } from '../../components/Split.tsx';
import { useActiveTab, useFrames, usePanel } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { NoTools } from './NoTools.tsx';
import { PageNotices } from './PageNotices.tsx';
import { useSelectedTool } from './selection.ts';
import { ROW_HEIGHT, ToolList } from './ToolList.tsx';
import { ToolsToolbar } from './ToolsToolbar.tsx';
import './ToolsView.css';

const ToolPane = onDemand(() => import('./ToolPane.tsx'));

/** An empty list is given room for its explanation. */
const EMPTY_LIST_HEIGHT = 220;

export function ToolsView(): ReactNode {
  const tab = useActiveTab();
  const [filter, setFilter] = useState('');
  if (!tab) return <NoTools frames={[]} />;
  return <TabTools key={tab.id} tab={tab} filter={filter} onFilter={setFilter} />;
}

interface TabToolsProps {
  tab: Tab;
  filter: string;
  onFilter: (filter: string) => void;
}

function TabTools({ tab, filter, onFilter }: TabToolsProps): ReactNode {
  const frames = useFrames(tab);
  const selected = useSelectedTool(
    frames,
    useStore(usePanel().place, ({ tool }) => tool),
  );
  const sizes = frames.map(({ tools }) => tools.length).filter(Boolean);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  // The list only ever grows, so that the form under it stays put while tools come and go.
  const [mostRows, setMostRows] = useState(0);
  const rows = total + (sizes.length > 1 || frames[0]?.tools.length === 0 ? sizes.length : 0);
  if (rows > mostRows) setMostRows(rows);

  const reloading = frames[0]?.status === 'connecting' || frames[0]?.loading;

  const list =
    total > 0 ? (
      <ToolList tab={tab} frames={frames} filter={filter.trim()} selected={selected?.tool} />
    ) : (
      <NoTools frames={frames} />
    );
  const pane = selected ? (
    <Contained key={selected.key}>
      <ToolPane tab={tab} tool={selected.tool} present={selected.present} />
    </Contained>
  ) : (
    <EmptyState title="Pick a tool">Its description and a form to call it show here.</EmptyState>
  );

  return (
    <>
      {(total > 0 || selected) && (
        <ToolsToolbar tab={tab} total={total} filter={filter} onFilter={onFilter} />
      )}
      <PageNotices frames={frames} />
      {total > 0 || selected ? (
        <Split
          name="tools"
          initial={0.35}
          upperNeeds={total > 0 || reloading ? mostRows * ROW_HEIGHT : EMPTY_LIST_HEIGHT}
          upper={list}
          lower={pane}
        />
      ) : (
        list
      )}
    </>
  );
}
