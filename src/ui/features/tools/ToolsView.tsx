import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { toolKey } from '../../../core/tools/tool.ts';
import { Contained } from '../../components/Contained.tsx';
import { EmptyState } from '../../components/EmptyState.tsx';
import { onDemand } from '../../components/on-demand.tsx';
import { Split } from '../../components/Split.tsx';
import { useActiveTab, useFrames, usePanel, useTabState } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { tabState } from '../../tab-state.ts';
import { showsNewTool } from '../record/new-tool.ts';
import { FrameChoices } from './FrameChoices.tsx';
import { NoTools } from './NoTools.tsx';
import { PageNotices } from './PageNotices.tsx';
import { useSelection } from './selection.ts';
import { ROW_HEIGHT, ToolList } from './ToolList.tsx';
import { ToolsToolbar } from './ToolsToolbar.tsx';
import './ToolsView.css';

const ToolPane = onDemand(() => import('./ToolPane.tsx'));
const NewTool = onDemand(() => import('../record/NewTool.tsx'));

/** An empty list is given room for its explanation. */
const EMPTY_LIST_HEIGHT = 220;

const filterOf = tabState('');

export function ToolsView(): ReactNode {
  const tab = useActiveTab();
  const isNewTool = useStore(showsNewTool(usePanel()));
  if (tab && isNewTool) return <NewTool tab={tab} />;
  return tab ? <TabTools key={tab.id} tab={tab} /> : <NoTools frames={[]} />;
}

function TabTools({ tab }: { tab: Tab }): ReactNode {
  const frames = useFrames(tab);
  const [filter, setFilter] = useTabState(filterOf, tab);
  const { tool: selected, present, others } = useSelection(tab, frames);
  const sizes = frames.map(({ tools }) => tools.length).filter(Boolean);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  // The list only ever grows, so that the form under it stays put while tools come and go.
  const [mostRows, setMostRows] = useState(0);
  const rows = total + (sizes.length > 1 || frames[0]?.tools.length === 0 ? sizes.length : 0);
  if (rows > mostRows) setMostRows(rows);

  const reloading = frames[0]?.status === 'connecting' || frames[0]?.loading;

  const list =
    total > 0 ? (
      <ToolList tab={tab} frames={frames} filter={filter.trim()} selected={selected} />
    ) : (
      <NoTools frames={frames} />
    );
  const pane = selected ? (
    <Contained key={`${selected.frameId} ${toolKey(selected)}`}>
      <ToolPane tab={tab} tool={selected} present={present} others={others} />
    </Contained>
  ) : others[0] ? (
    <EmptyState title="Which frame?" action={<FrameChoices tools={others} />}>
      The frame that had <code>{others[0].name}</code> was not found.
    </EmptyState>
  ) : (
    <EmptyState title="Pick a tool">Its description and a form to call it show here.</EmptyState>
  );

  return (
    <>
      {(total > 0 || selected) && (
        <ToolsToolbar tab={tab} total={total} filter={filter} onFilter={setFilter} />
      )}
      <PageNotices tab={tab} frames={frames} />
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
