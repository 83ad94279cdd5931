import type { ReactNode } from 'react';
import { CHANGE_KINDS, describeChanges } from '../../core/runs/export/contract-changes.ts';
import type {
  ChangeNote,
  ContractChanges,
  Rewording,
} from '../../core/runs/export/contract-changes.ts';
import { Badge } from '../components/Badge.tsx';
import { EffectBadge } from '../components/EffectBadge.tsx';
import { Paged } from '../components/Paged.tsx';
import { ReportGaps } from '../features/report/ReportLists.tsx';

const TONES = {
  breaking: 'error',
  'less-safe': 'warning',
  safer: 'ok',
  harmless: 'neutral',
} as const;

export function Changes({ changes }: { changes: ContractChanges }): ReactNode {
  const { against, tools, others, gaps } = changes;
  return (
    <>
      <p className="report-row">
        From <code>{against}</code>. {describeChanges(changes)}
      </p>
      <Paged items={tools}>
        {({ name, kind, effect, notes, rewordings }) => (
          <div key={name} className="report-row">
            <h3 className="wraps">
              <code>{name}</code> <EffectBadge effect={effect} />{' '}
              <span className="quiet">{kind}</span>
            </h3>
            {notes.map((note) => (
              <Note key={note.message} {...note} />
            ))}
            {rewordings.map((rewording, index) => (
              <Words key={index} {...rewording} />
            ))}
          </div>
        )}
      </Paged>
      <Paged items={others}>
        {(note) => (
          <div key={note.message} className="report-row">
            <Note {...note} />
          </div>
        )}
      </Paged>
      <ReportGaps gaps={gaps} />
    </>
  );
}

function Note({ kind, message }: ChangeNote): ReactNode {
  return (
    <p>
      {kind !== 'harmless' && <Badge tone={TONES[kind]}>{CHANGE_KINDS[kind]}</Badge>} {message}
    </p>
  );
}

function Words({ parameter, parts }: Rewording): ReactNode {
  return (
    <p>
      <span className="quiet">Description{parameter && ` of ${parameter}`}: </span>
      {parts.map(({ text, change }, index) => {
        const Tag = change === 'added' ? 'ins' : change ? 'del' : 'span';
        return <Tag key={index}>{text}</Tag>;
      })}
    </p>
  );
}
