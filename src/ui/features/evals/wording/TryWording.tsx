import { Scale, TextCursorInput } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { originOf } from '../../../../core/base/sites.ts';
import { listTools } from '../../../../core/tools/host.ts';
import { count } from '../../../../core/base/text.ts';
import { reword, type Described } from '../../../../core/agent/wording/descriptions.ts';
import { Button } from '../../../components/Button.tsx';
import { EmptyState } from '../../../components/EmptyState.tsx';
import { useActiveTab, useFrames } from '../../../hooks.ts';
import { Proposal } from '../../wording/Proposal.tsx';
import { useSiteWording } from '../../wording/site-wordings.ts';
import { WordingEditor } from '../../wording/WordingEditor.tsx';
import { unlessDrafted, useEntries, useSite, useWorkspace } from '../hooks.ts';
import { useLatestResults, useRunner } from '../runs/hooks.ts';
import { toolsOf } from '../runs/setup-changes.ts';
import { mistakesByTool } from './mistakes.ts';

export default function TryWording(): ReactNode {
  const site = useSite();
  const tools = useSiteTools(site);
  const wording = useSiteWording(site).tools;
  const [entries, latest] = [useEntries(), useLatestResults()];
  const mistakes = useMemo(() => mistakesByTool(entries, latest), [entries, latest]);
  if (!site) {
    return (
      <EmptyState icon={TextCursorInput} title="No page to reword">
        Open the page to test in this tab, or give a start page in the run options.
      </EmptyState>
    );
  }
  const evidenceOn = (tool: Described) => ({
    tool: reword(tool, wording),
    others: tools.filter((each) => each !== tool).map((each) => reword(each, wording)),
    mistakes: mistakes.get(tool.name) ?? [],
  });
  const failing = new Map([...mistakes].map(([name, { length }]) => [name, length]));
  return (
    <>
      <section className="scroll stack padded" aria-label="Try a wording">
        <WordingEditor site={site} tools={tools} failing={failing}>
          {(tool) => <Proposal site={site} evidence={evidenceOn(tool)} />}
        </WordingEditor>
      </section>
      <CompareBar hasWording={Object.keys(wording).length > 0} />
    </>
  );
}

/** The tools of the page in front, and those that the latest run met on the site's other pages. */
function useSiteTools(site: string | undefined): Described[] {
  const frames = useFrames(useActiveTab());
  const run = useStore(useRunner().history, ({ runs }) =>
    runs.find(({ url, isPartial }) => !isPartial && originOf(url) === site),
  );
  return useMemo(() => {
    const shown = frames[0]?.origin === site ? listTools(frames) : [];
    const names = new Set(shown.map(({ name }) => name));
    return [...shown, ...(run ? toolsOf(run) : []).filter(({ name }) => !names.has(name))];
  }, [frames, run, site]);
}

function CompareBar({ hasWording }: { hasWording: boolean }): ReactNode {
  const [workspace, runner, entries] = [useWorkspace(), useRunner(), useEntries()];
  const { runs } = useStore(runner.settings);
  const isRunning = useStore(runner.progress, Boolean);
  const lack =
    (!hasWording && 'Change a description first.') ||
    (entries.length === 0 && 'Add some cases first.');
  const compare = (): void => {
    // This button leaves with its section, and Run all is about to become Stop.
    document.querySelector<HTMLElement>('[data-agent-action="evals.run"]')?.focus();
    unlessDrafted(workspace, () => workspace.attempt(() => runner.compareWording(entries)));
  };
  return (
    <div className="evals-compare row wrap">
      <Button
        variant="primary"
        icon={Scale}
        disabled={Boolean(lack) || isRunning}
        data-agent-action="wording.compare"
        onClick={compare}
      >
        Compare with the page’s
      </Button>
      <span className="quiet">
        {lack || `${count(entries.length, 'case')}, ${runs}× with each`}
      </span>
    </div>
  );
}
