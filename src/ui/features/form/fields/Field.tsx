import { memo, useId, useState, type ComponentType, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { shallow } from 'zustand/shallow';
import { toPointer } from '../../../../core/json/pointer.ts';
import { describeProblem, type Problem } from '../../../../core/json/value.ts';
import { afterPicking, followingPlan } from '../../../../core/schema/form/edit.ts';
import { isNull, type Entry } from '../../../../core/schema/form/entry.ts';
import { canShow, planField, type Control } from '../../../../core/schema/form/plan.ts';
import { textOf } from '../../../../core/schema/shape.ts';
import { ArrayControl } from './ArrayControl.tsx';
import { ChecksControl, ChoiceControl } from './ChoiceControl.tsx';
import { isUnchanged, useForm, type ControlProps, type FieldProps } from './context.ts';
import { FieldHeader } from './FieldHeader.tsx';
import { FoldedControl, startsFolded } from './FoldedControl.tsx';
import { JsonControl } from './JsonControl.tsx';
import { ObjectControl } from './ObjectControl.tsx';
import { TextControl } from './TextControl.tsx';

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
  const { path, schemas, entry, required } = props;
  const { form, problems } = useForm();
  const id = useId();
  const [picks, setPicks] = useState<number[]>([]);
  const natural = planField(form, schemas, entry, picks);
  const plan = canShow(natural, entry) ? natural : { ...natural, control: 'json' as const };
  const hasFields = plan.control === 'object' || plan.control === 'array';
  const isGroup = hasFields || plan.control === 'checks';
  const isFolded = (!entry || isNull(entry)) && startsFolded(plan, props);
  const pointer = toPointer(path);
  const messages = useStore(problems, (all) => messagesAt(all, pointer, !hasFields));

  const report = (next: Entry | undefined): void => props.onChange(props.slot as never, next);
  const picked = plan.selectors.map((selector) => selector.picked);
  const change = (next: Entry | undefined): void => {
    // From the first edit on, the options stay put, whatever else the entry comes to fit.
    if (!shallow(picks, picked)) setPicks(picked);
    if (next?.kind !== 'object') return report(next);
    report(followingPlan(form, plan, planField(form, schemas, next, picked), next));
  };
  const pick = (selector: number, option: number): void => {
    const next = [...picked.slice(0, selector), option];
    setPicks(next);
    report(afterPicking(form, { schemas, required, plan, entry }, next));
  };

  const Input = isFolded ? FoldedControl : CONTROLS[plan.control];
  const isRoot = path.length === 0;
  const description = isRoot ? undefined : textOf(plan.shape, 'description');
  const about = (
    <div id={`${id}-about`} className="field-about">
      {description && <p className="quiet">{description}</p>}
      {plan.shape.fault && (
        <p className="field-fault">{plan.shape.fault}. Write this value as JSON.</p>
      )}
    </div>
  );
  const problem = (
    <p id={`${id}-problem`} className="field-problem" aria-live="polite">
      {messages}
    </p>
  );
  const group = isGroup && !isRoot ? { role: 'group', 'aria-labelledby': `${id}-name` } : {};

  return (
    <div className="field" data-control={plan.control} {...group}>
      {!(isRoot && isGroup) && (
        <FieldHeader {...props} id={id} plan={plan} isGroup={isGroup} onChange={change} />
      )}
      {isGroup && about}
      {isGroup && problem}
      {plan.selectors.map(({ labels, picked }, selector) => (
        <select
          key={selector}
          className="field-selector"
          aria-label="Kind of value"
          aria-describedby={isRoot ? undefined : `${id}-name`}
          data-options-of={pointer}
          value={picked}
          onChange={(event) => pick(selector, event.target.selectedIndex)}
        >
          {labels.map((label, option) => (
            <option key={option} value={option}>
              {label}
            </option>
          ))}
        </select>
      ))}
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

/** A field without fields of its own also speaks for what lies inside it. */
function messagesAt(problems: Problem[], at: string, withInner: boolean): string {
  return problems
    .filter(({ pointer }) => pointer === at || (withInner && pointer.startsWith(`${at}/`)))
    .map(({ pointer, message }) => describeProblem({ pointer: pointer.slice(at.length), message }))
    .join('\n');
}
