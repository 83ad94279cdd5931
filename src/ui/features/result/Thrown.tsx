import type { ReactNode } from 'react';
import {
  errorText,
  fieldLinesOf,
  framesOf,
  innerErrorsOf,
} from '../../../core/calls/error-text.ts';
import type { ThrownError } from '../../../core/tools/host.ts';
import { CopyButton } from '../../components/CopyButton.tsx';
import { clipped } from './clipped.ts';

/** A thrown error, with its fields, its stack and the errors inside it. */
export function Thrown({ error, label }: { error: ThrownError; label?: string }): ReactNode {
  const { name, message } = error;
  const [fields, frames] = [fieldLinesOf(error), framesOf(error)];
  return (
    <div className={label && 'call-inner-error'}>
      <div className="row call-thrown">
        <p className="grow">
          {label && <span className="quiet">{label}: </span>}
          <strong>{clipped(name)}</strong>
          {name && message && ': '}
          {clipped(message)}
        </p>
        {!label && <CopyButton label="Copy the error" text={() => errorText(error)} />}
      </div>
      {fields.length > 0 && (
        <pre className="call-stack call-fields">{clipped(fields.join('\n'))}</pre>
      )}
      {frames.length > 0 && (
        <pre className="call-stack">{clipped(frames.map((frame) => frame.trim()).join('\n'))}</pre>
      )}
      {innerErrorsOf(error).map(([words, inner]) => (
        <Thrown key={words} error={inner} label={words} />
      ))}
    </div>
  );
}
