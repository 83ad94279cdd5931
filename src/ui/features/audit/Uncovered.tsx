import { Video } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { count } from '../../../core/base/text.ts';
import { pathOf, withoutQueries } from '../../../core/runs/contract/paths.ts';
import {
  formProspect,
  rankCandidates,
  withoutDraft,
  type Candidate,
} from '../../../core/runs/suggest/candidates.ts';
import { listTools } from '../../../core/tools/host.ts';
import { Button } from '../../components/Button.tsx';
import { Disclosure } from '../../components/Disclosure.tsx';
import { usePanel } from '../../hooks.ts';
import type { Panel } from '../../panel.ts';
import { openNewTool } from '../record/new-tool.ts';
import { toolRequestsOf } from '../record/tool-requests.ts';
import { Candidates } from '../report/Candidates.tsx';
import { loadMasker } from '../secrets/masker.ts';
import type { Report } from './report.ts';

/** The page's forms, and the tool that covers each. A page that has gone has none. */
export async function candidatesIn(
  panel: Panel,
  { tab, frames }: Pick<Report, 'tab' | 'frames'>,
): Promise<Candidate[]> {
  const [top] = frames;
  const forms = top ? await tab.host.markup.forms(top).catch(() => []) : [];
  const prospects = forms.flatMap(
    (form) => formProspect(form, top!.url, withoutQueries(pathOf(top!.url))) ?? [],
  );
  const names = listTools(frames).map(({ name }) => name);
  return rankCandidates(
    prospects,
    toolRequestsOf(tab).getState(),
    names,
    await loadMasker(panel),
  ).map(withoutDraft);
}

export function Uncovered({ report }: { report: Report }): ReactNode {
  const panel = usePanel();
  const sent = useStore(toolRequestsOf(report.tab));
  const [candidates, setCandidates] = useState<Candidate[]>([]);
  useEffect(() => {
    let isCurrent = true;
    if (!report.pending)
      void candidatesIn(panel, report).then((found) => isCurrent && setCandidates(found));
    return () => void (isCurrent = false);
  }, [panel, report, sent]);
  const open = candidates.filter(({ coveredBy }) => !coveredBy);
  if (open.length === 0) return undefined;
  const hasScriptTools = listTools(report.frames).some(({ form }) => !form);
  const hints = [
    hasScriptTools &&
      sent.length === 0 &&
      'Run Check to learn what the tools send: one may cover a form.',
    hasScriptTools &&
      open.some(({ url }) => !url) &&
      'Record a form that a script sends, to compare it with a tool.',
  ];
  return (
    <div className="audit-uncovered">
      <Disclosure summary={`Not covered yet: ${count(open.length, 'form')}`}>
        <div>
          <Candidates candidates={candidates} />
        </div>
        <div className="row wrap">
          <Button icon={Video} onClick={() => openNewTool(panel)}>
            Record a task
          </Button>
          <span className="quiet">{hints.filter(Boolean).join(' ')}</span>
        </div>
      </Disclosure>
    </div>
  );
}
