import type { ReactNode } from 'react';
import type { Path } from '../../../../core/base/json/pointer.ts';
import type { Assertion } from '../../../../core/runs/evals/file/case.ts';
import type { ExactObject } from '../../../../core/runs/evals/file/exact.ts';
import { AddButton, RemoveButton } from './Controls.tsx';
import { toSource, useEditing } from './editing.ts';
import { TextField } from './Field.tsx';
import { Matcher } from './Matcher.tsx';

/** By its label, what a newly chosen kind of assertion expects. */
const KINDS = {
  exists: { exists: true },
  'does not exist': { exists: false },
  'has a count': { count: 1 },
  'has text': { text: { $contains: '' } },
  'has an attribute': { attribute: { name: 'class', value: '' } },
} satisfies Record<string, ExactObject>;

type Label = keyof typeof KINDS;

function labelOf({ kind, expected }: Assertion): Label {
  if (kind === 'exists') return expected ? 'exists' : 'does not exist';
  return (Object.keys(KINDS) as Label[]).find((label) => kind in KINDS[label])!;
}

export function Assertions({
  path,
  assertions = [],
}: {
  path: Path;
  assertions?: Assertion[];
}): ReactNode {
  const { source, act } = useEditing();
  const added = toSource({ type: 'dom', selector: '', expect: KINDS.exists });
  return (
    <>
      {assertions.map((assertion, index) => (
        <div key={index} className="eval-item" role="group" aria-label={`Assertion ${index + 1}`}>
          <AssertionEditor path={[...path, index]} assertion={assertion} />
        </div>
      ))}
      <div className="eval-adders">
        <AddButton
          owner={path}
          onClick={() =>
            act(source.insert(path, Infinity, added), [...path, assertions.length, 'selector'])
          }
        >
          Assertion
        </AddButton>
      </div>
    </>
  );
}

function AssertionEditor({ path, assertion }: { path: Path; assertion: Assertion }): ReactNode {
  const { source, act } = useEditing();
  const { selector, kind, attribute, expected } = assertion;
  const at = [...path, 'expect', kind];
  return (
    <>
      <div className="row">
        <TextField
          label="Selector"
          placeholder="A CSS selector"
          isCode
          path={[...path, 'selector']}
          value={selector}
          suggestions={[]}
        />
        <select
          aria-label="What is asserted"
          value={labelOf(assertion)}
          onChange={({ target }) =>
            act(source.set([...path, 'expect'], toSource(KINDS[target.value as Label])))
          }
        >
          {Object.keys(KINDS).map((label) => (
            <option key={label}>{label}</option>
          ))}
        </select>
        <RemoveButton path={path} noun="the assertion" />
      </div>
      {kind !== 'exists' && (
        <div key={kind} className="eval-matcher">
          {attribute === undefined ? (
            <span className="quiet">The {kind}</span>
          ) : (
            <TextField
              label="Name of the attribute"
              isCode
              path={[...at, 'name']}
              value={attribute}
              suggestions={[]}
            />
          )}
          <Matcher
            path={attribute === undefined ? at : [...at, 'value']}
            subject={`the ${kind}`}
            value={expected}
          />
        </div>
      )}
    </>
  );
}
