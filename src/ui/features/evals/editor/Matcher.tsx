import { useRef, useState, type ReactNode } from 'react';
import {
  isConstraint,
  isNumeric,
  patternFor,
} from '../../../../core/runs/evals/file/constraint.ts';
import { exactText, parseIfJson, type Exact } from '../../../../core/runs/evals/file/exact.ts';
import { toPointer, type Path } from '../../../../core/base/json/pointer.ts';
import { JSON_TYPES } from '../../../../core/tools/schema/merged.ts';
import type { Draft } from '../drafts.ts';
import { useDraft, useWorkspace } from '../hooks.ts';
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

/** Brings a value back when the user switches to another kind and returns. */
interface Memory {
  typed: Map<Kind, { json: string; draft?: Draft }>;
  /** The last operand that the user gave, from which a new kind starts. */
  operand: Exact;
  /** What the last switch put into the file. */
  shown?: string;
}

interface MatcherProps {
  path: Path;
  subject: string;
  value: Exact;
  choices?: string[];
}

/**
 * Edits how one value is compared, and with what. A kind without its own control is edited as JSON.
 */
export function Matcher({ path, subject, value, choices = [] }: MatcherProps): ReactNode {
  const { source, act } = useEditing();
  const workspace = useWorkspace();
  // Half-typed JSON may parse as another kind, but the field must not be replaced meanwhile.
  const [staysJson, setStaysJson] = useState(false);
  const hasJsonDraft = useDraft({ path }) !== undefined;
  const [kind, operand] = staysJson || hasJsonDraft ? ['json' as const, value] : split(value);
  const pathOf = (each: Kind): Path => (each.startsWith('$') ? [...path, each] : path);
  const operandPath = pathOf(kind);
  const draft = useDraft({ path: operandPath });
  const label = `Value of ${subject}`;
  const memory = useRef<Memory>({ typed: new Map(), operand: '' });

  const change = (next: Kind): void => {
    const { current } = memory;
    const json = source.get(path)!;
    // The arrow keys pass through every kind, so values that were converted on the way are not
    // remembered.
    if (json !== current.shown || draft || current.typed.has(kind)) {
      current.typed.set(kind, { json, draft });
    }
    if (json !== current.shown && kind !== '$any') current.operand = split(value)[1];
    const earlier = current.typed.get(next);
    current.shown = earlier?.json ?? toSource(converted(current.operand, next));
    setStaysJson(next === 'json');
    workspace.dropDraft({ path: operandPath });
    act(source.set(path, current.shown));
    if (earlier?.draft) workspace.keepDraft({ ...earlier.draft, path: pathOf(next) });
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
        name={kind === '$any' ? toPointer(path) : undefined}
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
      return value === '' ? {} : value;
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
