import type { ReactNode } from 'react';
import { clip, count } from '../../../core/base/text.ts';
import { fieldsOf } from '../../../core/runs/suggest/request.ts';
import { isSecretField } from '../../../core/runs/suggest/steps.ts';
import { MASK } from '../../../core/secrets/masked.ts';
import type { Exchange } from '../../../core/tools/recording.ts';
import { Badge } from '../../components/Badge.tsx';
import { usePanel } from '../../hooks.ts';
import { maskerOf } from '../secrets/masker.ts';
import type { Proof } from './proof.ts';

const MOST_FIELDS = 20;

export function Comparison({
  proof: { tool, record, requests },
  origin,
}: {
  proof: Proof;
  origin: string;
}): ReactNode {
  const masker = maskerOf(usePanel());
  if (!record)
    return <output>The form is now the tool {tool}. It sends no request to compare.</output>;
  const differing = requests.filter(({ differences }) => differences.length > 0).length;
  const side = (exchange?: Exchange): ReactNode =>
    exchange && (
      <>
        <pre>
          <strong>{exchange.method}</strong>{' '}
          {masker.text(exchange.url.replace(/[?#].*/s, '').replace(origin, ''))}
        </pre>
        {fieldsOf(exchange)
          .slice(0, MOST_FIELDS)
          .map(([name, value], index) => (
            <pre key={index}>
              <span className="quiet">{name.replace(/^variables\./, '')}:</span>{' '}
              {isSecretField(name, value) ? MASK : clip(masker.text(value), 60)}
            </pre>
          ))}
      </>
    );
  return (
    <section className="stack" aria-label="Comparison">
      <output>
        <Badge tone={differing > 0 ? 'error' : 'ok'}>
          {differing > 0 ? 'differs' : 'the same'}
        </Badge>{' '}
        <code>{tool}</code>{' '}
        {differing > 0
          ? `differs from the UI in ${count(differing, 'request')}.`
          : 'sends what the UI sends.'}{' '}
        <span className="quiet">The server got no write.</span>
      </output>
      {record.outcome !== 'ok' && (
        <p>
          {masker.text(`The call ended as “${record.outcome}”. ${record.error?.message ?? ''}`)}
        </p>
      )}
      <table className="draft-requests">
        <thead>
          <tr>
            <th scope="col">The UI</th>
            <th scope="col">The tool</th>
          </tr>
        </thead>
        {requests.map(({ ui, tool: sent, differences }, index) => (
          <tbody key={index}>
            <tr>
              <td>{side(ui)}</td>
              <td>{side(sent)}</td>
            </tr>
            {differences.length > 0 && (
              <tr>
                <td colSpan={2}>
                  <ul>
                    {differences.map((difference) => (
                      <li key={difference}>{masker.text(difference)}</li>
                    ))}
                  </ul>
                </td>
              </tr>
            )}
          </tbody>
        ))}
      </table>
    </section>
  );
}
