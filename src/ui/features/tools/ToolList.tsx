import { memo, useMemo, type ReactNode } from 'react';
import type { Frame } from '../../../core/tools/host.ts';
import { describeFrame } from '../../../core/tools/same-tool.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { EmptyState } from '../../components/EmptyState.tsx';
import { ListBox } from '../../components/ListBox.tsx';
import { Marked } from '../../components/Marked.tsx';
import { onDemand } from '../../components/on-demand.tsx';
import { usePanel } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { ToolEffect } from './ToolEffect.tsx';

// The linter loads only once the list has been painted.
const FindingMark = onDemand(async () => {
  await new Promise((idle) => requestIdleCallback(idle, { timeout: 1000 }));
  return import('../audit/FindingMark.tsx');
});

export const ROW_HEIGHT = 26;

/** More than fits a row. A description may be a megabyte long. */
const SHOWN_CHARS = 200;

type Row = Tool | Frame;

const isFrame = (row: Row): row is Frame => 'tools' in row;

function rowsOf(frames: readonly Frame[], filter: string): Row[] {
  const query = filter.toLowerCase();
  const matches = ({ name, title = '', description }: Tool): boolean =>
    [name, title, description].some((text) => text.toLowerCase().includes(query));
  const headed = frames.some(({ isTop, tools }) => !isTop && tools.length > 0);
  return ([] as Row[]).concat(
    ...frames.flatMap((frame) => {
      const tools = query ? frame.tools.filter(matches) : frame.tools;
      return headed && tools.length > 0 ? [[frame], tools] : [tools];
    }),
  );
}

interface ToolListProps {
  tab: Tab;
  frames: readonly Frame[];
  filter: string;
  selected: Tool | undefined;
}

export function ToolList({ tab, frames, filter, selected }: ToolListProps): ReactNode {
  const panel = usePanel();
  const rows = useMemo(() => rowsOf(frames, filter), [frames, filter]);
  if (rows.length === 0) {
    return (
      <EmptyState title="Nothing matches">No name, title or description has this text.</EmptyState>
    );
  }
  return (
    <ListBox
      label="Tools"
      items={rows}
      rowHeight={ROW_HEIGHT}
      keyOf={(row) => (isFrame(row) ? row.id : `${row.frameId} ${row.source} ${row.name}`)}
      selectedIndex={selected ? rows.indexOf(selected) : -1}
      isHeading={isFrame}
      onSelect={(row) => panel.showTool(row as Tool)}
      onOpen={() =>
        document
          .querySelector<HTMLElement>('.tool-pane [name^="/"], [data-agent-action="tool.run"]')
          ?.focus()
      }
      attributesOf={(row) => attributesOf(row as Tool)}
    >
      {(row) =>
        isFrame(row) ? (
          <FrameHeading frame={row} />
        ) : (
          <ToolRow tab={tab} tool={row} filter={filter} />
        )
      }
    </ListBox>
  );
}

function attributesOf({ name, origin, frame }: Tool): Record<string, string | undefined> {
  return {
    'data-agent-action': 'tool.select',
    'data-tool': name,
    'data-origin': origin,
    'data-frame': frame?.position,
    'aria-description': frame ? `${origin}, in ${describeFrame(frame)}` : origin,
  };
}

function FrameHeading({ frame: { isTop, url, origin, tools } }: { frame: Frame }): ReactNode {
  const place = tools[0]?.frame;
  return (
    <>
      <span className="grow truncate" title={url}>
        {isTop ? 'Page' : 'Frame'} · {url.startsWith('about:') ? `${origin} (${url})` : url}
      </span>
      {place && <span title={describeFrame(place)}>#{place.position}</span>}
    </>
  );
}

const ToolRow = memo(function ToolRow(props: { tab: Tab; tool: Tool; filter: string }): ReactNode {
  const { tab, tool, filter } = props;
  const name = tool.name.slice(0, SHOWN_CHARS);
  return (
    <>
      <span className="tool-row-name code truncate" title={name}>
        <Marked text={name} query={filter} />
      </span>
      <span className="grow truncate quiet">
        <Marked text={(tool.title ?? tool.description).slice(0, SHOWN_CHARS)} query={filter} />
      </span>
      <FindingMark tab={tab} tool={tool} />
      <ToolEffect tool={tool} />
    </>
  );
});
