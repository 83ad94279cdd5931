import { useMemo, type ReactNode } from 'react';
import type { Change } from '../../../../core/runs/evals/report/compare.ts';
import { subjectName, textOf } from '../../../../core/agent/wording/overrides.ts';
import { Badge } from '../../../components/Badge.tsx';
import { CopyButton } from '../../../components/CopyButton.tsx';
import type { EvalRun } from './history.ts';
import { wordingChanges } from './setup-changes.ts';

interface WordingChangesProps {
  run: EvalRun;
  baseline: EvalRun;
  /** How `run` did. Absent if more than the wording differs, or a case is missing: neither has won. */
  change?: Change;
}

/** The two wordings that were compared, each ready to be copied into the page's source. */
export function WordingChanges({ run, baseline, change }: WordingChangesProps): ReactNode {
  const changes = useMemo(() => wordingChanges(baseline, run), [baseline, run]);
  if (changes.length === 0) return undefined;
  return (
    <section aria-label="Wording">
      <h2 className="eval-group">Wording</h2>
      <dl className="eval-differences padded">
        {changes.map(({ before, after, ...subject }) => {
          const name = subjectName(subject);
          const ownerOf = ({ wording = {}, number }: EvalRun): string => {
            if (textOf(wording, subject) === undefined) return 'The page’s';
            return run.wording && baseline.wording ? `Yours in run ${number}` : 'Yours';
          };
          return (
            <div key={name}>
              <dt>{name}</dt>
              <Side name={name} owner={ownerOf(baseline)} text={before} won={change === 'worse'} />
              <Side name={name} owner={ownerOf(run)} text={after} won={change === 'better'} />
            </div>
          );
        })}
      </dl>
    </section>
  );
}

function Side(props: { name: string; owner: string; text?: string; won: boolean }): ReactNode {
  const { name, owner, text, won } = props;
  return (
    <dd className="eval-wording">
      <p className="grow">
        <span className="quiet">{owner}: </span>
        {text || (
          <em className="quiet">{text === '' ? 'no description' : 'not seen in that run'}</em>
        )}{' '}
        {won && <Badge tone="ok">winner</Badge>}
      </p>
      {text && (
        <CopyButton
          label={`Copy the wording of ${name} (${owner.toLowerCase()})`}
          text={() => text}
        />
      )}
    </dd>
  );
}
