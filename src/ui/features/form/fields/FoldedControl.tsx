import { Plus } from 'lucide-react';
import { useState, type MouseEvent, type ReactNode } from 'react';
import { entryOf, isNull } from '../../../../core/calls/form/entry.ts';
import { initialEntry, recurs } from '../../../../core/calls/form/initial.ts';
import type { Plan } from '../../../../core/calls/form/plan.ts';
import { propertyNamesOf, tupleLength } from '../../../../core/tools/schema/merged.ts';
import { Button } from '../../../components/Button.tsx';
import { useForm, type ControlProps, type FieldProps } from './context.ts';
import { firstInputOf, thenFocus } from './rows.tsx';

const DEEPEST_UNASKED = 8;

/** An unused object or tuple shows its fields, unless they recur or would be too many. */
function startsFolded(plan: Plan, { path, outer, room }: FieldProps): boolean {
  if (plan.control !== 'object' && plan.control !== 'array') return false;
  const size =
    plan.control === 'object' ? propertyNamesOf(plan.merged).length : tupleLength(plan.merged);
  return size > 0 && (size > room || path.length > DEEPEST_UNASKED || recurs(plan, outer));
}

/** Once open, a field stays open: emptying its last input must not take that input away. */
export function useFolding(plan: Plan, props: FieldProps): boolean {
  const [wasUsed, setWasUsed] = useState(false);
  const isUsed = !!props.entry && !isNull(props.entry);
  const folds = startsFolded(plan, props);
  if (folds && isUsed && !wasUsed) setWasUsed(true);
  return folds && !isUsed && !wasUsed;
}

export function FoldedControl({ plan, attributes, onChange }: ControlProps): ReactNode {
  const { form } = useForm();
  const unfold = ({ currentTarget }: MouseEvent): void => {
    const field = currentTarget.closest('.field');
    const picks = plan.selectors.map(({ picked }) => picked);
    const preset = initialEntry(form, plan.merged.parts, true, picks);
    const entry =
      preset?.kind === plan.control ? preset : entryOf(plan.control === 'array' ? [] : {});
    thenFocus(
      () => onChange(entry),
      () => firstInputOf(field?.querySelector('.field-children')),
    );
  };
  return (
    <div className="field-children">
      <Button
        icon={Plus}
        variant="quiet"
        aria-describedby={`${attributes.id}-name`}
        data-adds-to={attributes.name}
        onClick={unfold}
      >
        Add
      </Button>
    </div>
  );
}
