import { memo, useId, type ComponentType, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { toPointer } from '../../../../core/base/json/pointer.ts';
import { describeProblem, type Problem } from '../../../../core/base/json/value.ts';
import type { Control } from '../../../../core/calls/form/plan.ts';
import { textOf } from '../../../../core/tools/schema/merged.ts';
import { ArrayControl } from './ArrayControl.tsx';
import { ChecksControl, ChoiceControl } from './ChoiceControl.tsx';
import { isUnchanged, useForm, type ControlProps, type FieldProps } from './context.ts';
import { FieldHeader } from './FieldHeader.tsx';
import { FoldedControl, useFolding } from './FoldedControl.tsx';
import { JsonControl } from './JsonControl.tsx';
import { ObjectControl } from './ObjectControl.tsx';
import { Selectors } from './Selectors.tsx';
import { TextControl } from './TextControl.tsx';
import { useField } from './use-field.ts';

const CONTROLS: Record<Control, ComponentType<ControlProps>> = {
  string: TextControl,
  number: TextControl,
  choice: ChoiceControl,
  checks: ChecksControl,
  array: ArrayControl,
  object: ObjectControl,
  json: JsonControl,
};

/** One value of any kind: its name, its control, its description and what is wrong with it. */
export const Field = memo(function Field(props: FieldProps): ReactNode {
  const { path, entry, required } = props;
  const { problems } = useForm();
  const id = useId();
  const { plan, change, pick } = useField(props);
  const hasFields = plan.control === 'object' || plan.control === 'array';
  const isGroup = hasFields || plan.control === 'checks';
  const isFolded = useFolding(plan, props);
  const pointer = toPointer(path);
  const messages = useStore(problems, (all) => messagesAt(all, pointer, !hasFields));

  const Input = isFolded ? FoldedControl : CONTROLS[plan.control];
  const isRoot = path.length === 0;
  const description = isRoot ? undefined : textOf(plan.merged, 'description');
  const about = (
    <div id={`${id}-about`} className="field-about">
      {description && <p className="quiet">{description}</p>}
      {plan.merged.fault && (
        <p className="field-fault">{plan.merged.fault}. Write this value as JSON.</p>
      )}
    </div>
  );
  const problem = (
    <p id={`${id}-problem`} className="field-problem" aria-live="polite">
      {messages}
    </p>
  );
  const hasHeader = !(isRoot && isGroup);
  const selectors = (
    <Selectors
      plan={plan}
      pointer={pointer}
      nameId={hasHeader ? `${id}-name` : undefined}
      onPick={pick}
    />
  );
  const group = isGroup && !isRoot ? { role: 'group', 'aria-labelledby': `${id}-name` } : {};

  return (
    <div className="field" data-control={plan.control} {...group}>
      {hasHeader && (
        <FieldHeader {...props} id={id} plan={plan} isGroup={isGroup} onChange={change}>
          {selectors}
        </FieldHeader>
      )}
      {isGroup && about}
      {isGroup && problem}
      {!hasHeader && selectors}
      <Input
        path={path}
        entry={entry}
        required={required}
        outer={props.outer}
        room={props.room}
        plan={plan}
        attributes={{
          id,
          name: pointer,
          'aria-describedby': `${id}-problem ${id}-about`,
          'aria-invalid': messages !== '',
          'aria-required': required,
        }}
        onChange={change}
      />
      {!isGroup && problem}
      {!isGroup && about}
    </div>
  );
}, isUnchanged);

/** A field without child fields also shows the problems of the values inside it. */
function messagesAt(problems: Problem[], at: string, withInner: boolean): string {
  return problems
    .filter(({ pointer }) => pointer === at || (withInner && pointer.startsWith(`${at}/`)))
    .map(({ pointer, message }) => describeProblem({ pointer: pointer.slice(at.length), message }))
    .join('\n');
}
