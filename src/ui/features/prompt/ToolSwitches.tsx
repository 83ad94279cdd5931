import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { isDebuggingTool } from '../../../core/agent/offer.ts';
import { listTools } from '../../../core/tools/host.ts';
import { contextCost, toolKey, type Tool } from '../../../core/tools/tool.ts';
import { count } from '../../../core/base/text.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { useActiveTab, useFrames, usePanel } from '../../hooks.ts';
import { promptSettings } from '../model/prompt-settings.ts';
import { switchedOffTools } from '../model/tool-switches.ts';
import { useHome, useSessionState } from './session.ts';

const SHOWN = 100;
const FILTER_FROM = 10;

export function useIsOffered(): (tool: Tool) => boolean {
  const off = useStore(switchedOffTools(usePanel()));
  const { debuggingTools } = useStore(promptSettings(usePanel()));
  return (tool) => !off.has(toolKey(tool)) && (debuggingTools || !isDebuggingTool(tool));
}

/** Which of the page's tools the model is offered. */
export function ToolSwitches(): ReactNode {
  const store = switchedOffTools(usePanel());
  const off = useStore(store);
  const isRunning = useSessionState(({ stop }) => stop !== undefined);
  const [home, active] = [useHome(), useActiveTab()];
  const tools = listTools(useFrames(isRunning ? home : active));
  const settings = promptSettings(usePanel());
  const { debuggingTools } = useStore(settings);
  const isOffered = useIsOffered();
  const [query, setQuery] = useState('');

  const matching = tools.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()));
  const offered = tools.filter(isOffered);
  const tokens = offered.reduce((sum, tool) => sum + contextCost(tool), 0);
  const set = (some: Tool[], isOn: boolean): void => {
    const switchedOff = new Set(off);
    for (const tool of some) switchedOff[isOn ? 'delete' : 'add'](toolKey(tool));
    store.setState(switchedOff, true);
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
              checked={isOffered(tool)}
              disabled={isDebuggingTool(tool) && !debuggingTools}
              onChange={({ target }) => set([tool], target.checked)}
            />
            <code className="truncate">{tool.name}</code>
            {isDebuggingTool(tool) && <Badge>debugging</Badge>}
          </label>
        ))}
      </div>
      {matching.length > SHOWN && (
        <p className="quiet">Filter to see the other {count(matching.length - SHOWN, 'tool')}.</p>
      )}
      <label className="row tool-switches-debugging">
        <input
          type="checkbox"
          checked={debuggingTools}
          data-agent-action="prompt.debugging-tools"
          onChange={({ target }) => settings.setState({ debuggingTools: target.checked })}
        />
        Offer debugging tools too, here and in evals
      </label>
    </fieldset>
  );
}
