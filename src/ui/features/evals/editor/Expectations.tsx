import type { ReactNode } from 'react';
import type { Expectation, ExpectedGroup } from '../../../../core/runs/evals/file/case.ts';
import type { ExactObject } from '../../../../core/runs/evals/file/exact.ts';
import type { Path } from '../../../../core/base/json/pointer.ts';
import type { Tool } from '../../../../core/tools/tool.ts';
import { CallEditor } from './CallEditor.tsx';
import { AddButton, ItemButtons, type Destination } from './Controls.tsx';
import { toSource, useEditing } from './editing.ts';

interface MembersProps {
  /** Of the group's array. */
  path: Path;
  group: ExpectedGroup;
  tools: Tool[];
}

export function Members({ path, group: { members }, tools }: MembersProps): ReactNode {
  const { source, act } = useEditing();
  const add = (fields: ExactObject, ...focus: Path): void =>
    act(source.insert(path, Infinity, toSource(fields)), [...path, members.length, ...focus]);
  return (
    <>
      {members.map((member, index) => {
        const at = [...path, index];
        const noun = member.kind === 'call' ? 'call' : 'group';
        const buttons = (
          <ItemButtons
            path={at}
            noun={`the ${noun}`}
            up={destination(path, members, index, -1)}
            down={destination(path, members, index, 1)}
          />
        );
        return (
          <div
            key={index}
            className={`eval-item eval-${noun}-item`}
            role="group"
            aria-label={`Expected ${noun} ${index + 1}`}
          >
            {member.kind === 'call' ? (
              <CallEditor path={at} call={member} tools={tools} buttons={buttons} />
            ) : (
              <GroupEditor path={at} group={member} tools={tools} buttons={buttons} />
            )}
          </div>
        );
      })}
      <div className="eval-adders">
        <AddButton
          owner={path}
          onClick={() => add({ functionName: '', arguments: {} }, 'functionName')}
        >
          Call
        </AddButton>
        <AddButton onClick={() => add({ unordered: [] }, 'unordered', '+')}>Group</AddButton>
      </div>
    </>
  );
}

function GroupEditor({
  path,
  group,
  tools,
  buttons,
}: MembersProps & { buttons: ReactNode }): ReactNode {
  const { source, act } = useEditing();
  const list = [...path, group.kind];
  return (
    <>
      <div className="row">
        <select
          aria-label="Order of the group"
          value={group.kind}
          onChange={({ target }) => act(source.renameKey(list, target.value))}
        >
          <option value="unordered">In any order</option>
          <option value="ordered">In this order</option>
        </select>
        <span className="grow" />
        {buttons}
      </div>
      <Members path={list} group={group} tools={tools} />
    </>
  );
}

/** Moving by one step enters a neighbouring group, or leaves the item's own group at its edge. */
function destination(
  list: Path,
  members: Expectation[],
  index: number,
  step: -1 | 1,
): Destination | undefined {
  const neighbour = members[index + step];
  if (neighbour?.kind === 'call') return { list, index: index + step };
  if (neighbour) {
    const inner = [...list, Math.min(index, index + step), neighbour.kind];
    return { list: inner, index: step < 0 ? neighbour.members.length : 0 };
  }
  if (list.at(-1) === 'expectedCall') return undefined;
  return { list: list.slice(0, -2), index: Number(list.at(-2)) + Number(step > 0) };
}
