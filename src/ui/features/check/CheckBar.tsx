import { ScanSearch } from 'lucide-react';
import { useEffect, useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { CHECK_LIMITS, type CheckProgress } from '../../../core/runs/check/options.ts';
import { mayBeIrreversible } from '../../../core/tools/effect.ts';
import { listTools } from '../../../core/tools/host.ts';
import { toolKey, type Tool } from '../../../core/tools/tool.ts';
import { count } from '../../../core/base/text.ts';
import { useNumberSetting } from '../../components/number-setting.ts';
import { useEscape } from '../../components/use-escape.ts';
import { RunButton } from '../../components/RunButton.tsx';
import { useFrames, usePanel } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { caughtWriting } from '../reads/caught-writing.ts';
import { approvalKey, checkStateOf, endApprovalsOnLeaving, type Write } from './check-state.ts';
import { runCheck } from './run-check.ts';
import { ConfirmWrites, WriteTicks } from './Writes.tsx';

/** Chooses what to check, starts the check once its writes are approved, and stops it. */
export function CheckBar({ tab }: { tab: Tab }): ReactNode {
  const panel = usePanel();
  const state = checkStateOf(tab);
  const { only, ticked, running, isRequested } = useStore(state);
  const frames = useFrames(tab);
  const tools = useMemo(
    () => new Map(listTools(frames).map((tool) => [toolKey(tool), tool])),
    [frames],
  );
  // The user may set another effect for a tool.
  useStore(panel.settings, ({ effects }) => effects);
  const caught = useStore(caughtWriting(panel), (stored) => stored.tools);
  const chosen = [...tools].flatMap(([key, tool]) => ((only ?? key) === key ? tool : []));
  const writes = chosen.flatMap((tool): Write | [] => {
    const wasCaught = panel.effectLabel(tool) === 'read' && caught.includes(toolKey(tool));
    const effect = wasCaught ? 'write' : panel.effectLabel(tool);
    return effect === 'read' ? [] : { tool, effect, wasCaught, key: approvalKey(tool, effect) };
  });
  // To ask for one tool that cannot be rehearsed is to ask for its real call.
  const isAskedFor = ({ effect, wasCaught }: Write): boolean =>
    only !== undefined && (wasCaught || mayBeIrreversible(effect));
  const wanted = writes.filter((write) => ticked.includes(write.key) || isAskedFor(write));

  const needsNoApproval = isRequested && wanted.length === 0;
  useEffect(() => {
    if (needsNoApproval) void runCheck(panel, tab, []);
  }, [needsNoApproval, panel, tab]);
  useEffect(() => endApprovalsOnLeaving(tab), [tab]);
  useEscape(running?.stop);

  return (
    <>
      <div className="toolbar check-bar">
        <RunButton
          icon={ScanSearch}
          actions={{ run: 'check.run', stop: 'check.stop' }}
          disabled={chosen.length === 0}
          stop={running?.stop}
          onClick={() => state.setState({ isRequested: true })}
        >
          Check
        </RunButton>
        {running ? <Progress {...running.progress} /> : <Choices tab={tab} tools={tools} />}
      </div>
      {!running && !writes.every(isAskedFor) && (
        <WriteTicks
          writes={writes}
          ticked={ticked}
          onTicked={(keys) => state.setState({ ticked: keys })}
        />
      )}
      {isRequested && wanted.length > 0 && (
        <ConfirmWrites
          writes={wanted}
          url={frames[0]?.url ?? ''}
          onConfirm={() => void runCheck(panel, tab, wanted)}
          onCancel={() => state.setState({ isRequested: false })}
        />
      )}
    </>
  );
}

function Choices({ tab, tools }: { tab: Tab; tools: Map<string, Tool> }): ReactNode {
  const state = checkStateOf(tab);
  const { only, seed } = useStore(state);
  const { input } = useNumberSetting(seed, (value) => state.setState({ seed: value }));
  return (
    <>
      <select
        className="grow truncate"
        aria-label="What to check"
        value={only ?? ''}
        onChange={({ target }) => state.setState({ only: target.value || undefined })}
      >
        <option value="">The page: {count(tools.size, 'tool')}</option>
        {only !== undefined && !tools.has(only) && (
          <option value={only}>A tool that has gone</option>
        )}
        {[...tools].map(([key, { name }]) => (
          <option key={key} value={key}>
            {name}
          </option>
        ))}
      </select>
      <label className="row quiet" title="The same seed gives the same input">
        Seed
        <input {...input} className="check-seed" min={0} max={CHECK_LIMITS.highestSeed} />
      </label>
    </>
  );
}

function Progress({ tool, done, total, calls = 0 }: Partial<CheckProgress>): ReactNode {
  return (
    <>
      <progress aria-label="Tools checked" value={done} max={total} />
      <span className="grow truncate code">{tool}</span>
      <span className="quiet">{count(calls, 'call')}</span>
    </>
  );
}
