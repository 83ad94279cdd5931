import { useState, type ReactNode } from 'react';
import { listTools } from '../../../core/tools/host.ts';
import { contextCost, toolKey, type Tool } from '../../../core/tools/tool.ts';
import { count } from '../../../core/wording.ts';
import { Button } from '../../components/Button.tsx';
import { useActiveTab, useFrames } from '../../hooks.ts';
import { useHome, useSession, useSessionState } from './session.ts';

const SHOWN = 100;
const FILTER_FROM = 10;

/** Which of the page's tools the model is offered. */
export function ToolSwitches(): ReactNode {
  const { store } = useSession();
  const off = useSessionState((state) => state.switchedOff);
  const isRunning = useSessionState(({ stop }) => stop !== undefined);
  const [home, active] = [useHome(), useActiveTab()];
  const tools = listTools(useFrames(isRunning ? home : active));
  const [query, setQuery] = useState('');

  const matching = tools.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()));
  const offered = tools.filter((tool) => !off.has(toolKey(tool)));
  const tokens = offered.reduce((sum, tool) => sum + contextCost(tool), 0);
  const set = (some: Tool[], isOn: boolean): void => {
    const switchedOff = new Set(off);
    for (const tool of some) switchedOff[isOn ? 'delete' : 'add'](toolKey(tool));
    store.setState({ switchedOff });
  };

  return (
    <fieldset className="tool-switches">
      <legend>Tools offered</legend>
      <div className="row">
        <span className="quiet grow">
          {offered.length} of {tools.length}, about {count(tokens, 'token')}
        </span>
        <Button variant="quiet" onClick={() => set(matching, true)}>
          All
        </Button>
        <Button variant="quiet" onClick={() => set(matching, false)}>
          None
        </Button>
      </div>
      {(tools.length >= FILTER_FROM || query) && (
        <input
          type="search"
          aria-label="Filter the tools"
          placeholder="Filter"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
      )}
      <div className="tool-switches-list">
        {matching.slice(0, SHOWN).map((tool) => (
          <label
            key={`${tool.frameId} ${tool.source} ${tool.name}`}
            className="row"
            title={`${tool.name}, on ${tool.origin}`}
          >
            <input
              type="checkbox"
              checked={!off.has(toolKey(tool))}
              onChange={({ target }) => set([tool], target.checked)}
            />
            <code className="truncate">{tool.name}</code>
          </label>
        ))}
      </div>
      {matching.length > SHOWN && (
        <p className="quiet">Filter to see the other {count(matching.length - SHOWN, 'tool')}.</p>
      )}
    </fieldset>
  );
}
