import { useState, type ReactNode } from 'react';
import { isConstraint, isNumeric, patternFor } from '../../../../core/evals/constraint.ts';
import { exactText, parseIfJson, type Exact } from '../../../../core/evals/exact.ts';
import type { Path } from '../../../../core/json/pointer.ts';
import { JSON_TYPES } from '../../../../core/schema/shape.ts';
import { toSource, useEditing } from './editing.ts';
import { JsonField, TextField } from './Field.tsx';

const KINDS = {
  text: 'is text',
  json: 'is JSON',
  $contains: 'contains',
  $pattern: 'matches',
  $gt: 'is above',
  $gte: 'is at least',
  $lt: 'is below',
  $lte: 'is at most',
  $type: 'has type',
  $eq: 'is exactly',
  $any: 'is anything',
};
type Kind = keyof typeof KINDS;

interface MatcherProps {
  path: Path;
  subject: string;
  value: Exact;
  choices?: string[];
}

/** How one value is compared, and with what. Whatever has no control of its own is JSON. */
export function Matcher({ path, subject, value, choices = [] }: MatcherProps): ReactNode {
  const { source, act } = useEditing();
  // JSON that is being typed may come to read as another kind, and must keep its field.
  const [staysJson, setStaysJson] = useState(false);
  const [kind, operand] = staysJson ? ['json' as const, value] : split(value);
  const operandPath = kind.startsWith('$') ? [...path, kind] : path;
  const label = `Value of ${subject}`;

  const change = (next: Kind): void => {
    setStaysJson(next === 'json');
    act(source.set(path, toSource(converted(split(value)[1], next))));
  };
  const operandField = (): ReactNode => {
    if (kind === '$any') return undefined;
    if (kind === '$type') {
      return (
        <select
          aria-label={`Type of ${subject}`}
          value={operand as string}
          onChange={({ target }) => act(source.set(operandPath, toSource(target.value)))}
        >
          {JSON_TYPES.map((type) => (
            <option key={type}>{type}</option>
          ))}
        </select>
      );
    }
    if (kind === 'text' || kind === '$contains' || kind === '$pattern') {
      const suggestions = kind === 'text' && choices.length > 0 ? choices : undefined;
      const placeholder = kind === '$pattern' ? 'regular expression' : 'text';
      return (
        <TextField
          {...{ label, suggestions, placeholder }}
          isCode
          path={operandPath}
          value={operand as string}
        />
      );
    }
    return (
      <JsonField label={label} path={operandPath} onType={() => setStaysJson(kind === 'json')} />
    );
  };

  return (
    <>
      <select
        aria-label={`How to compare ${subject}`}
        value={kind}
        onChange={({ target }) => change(target.value as Kind)}
      >
        {Object.entries(KINDS).map(([name, words]) => (
          <option key={name} value={name}>
            {words}
          </option>
        ))}
      </select>
      <div key={kind} className="eval-operand">
        {operandField()}
      </div>
    </>
  );
}

function split(value: Exact): [Kind, Exact] {
  const operators = isConstraint(value) ? Object.entries(value) : [];
  if (operators.length === 1) return operators[0] as [Kind, Exact];
  return [typeof value === 'string' ? 'text' : 'json', value];
}

/** Keeps as much of what was typed as the other kind can use. */
function converted(operand: Exact, kind: Kind): Exact {
  const text = typeof operand === 'string' ? operand : exactText(operand);
  const read = parseIfJson(text);
  const value = typeof operand === 'string' && typeof read === 'object' ? operand : read;
  switch (kind) {
    case 'text':
      return text;
    case 'json':
      return value;
    case '$eq':
      return { $eq: operand };
    case '$contains':
      return { $contains: text };
    case '$pattern':
      return { $pattern: patternFor(text) };
    case '$type':
      return { $type: isNumeric(operand) ? 'number' : 'string' };
    case '$any':
      return { $any: true };
    default:
      return { [kind]: isNumeric(value) ? value : 0 };
  }
}
