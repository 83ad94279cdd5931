import { Plus } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { entryOf } from '../../../../core/schema/form/entry.ts';
import { initialEntry, recurs } from '../../../../core/schema/form/initial.ts';
import type { Plan } from '../../../../core/schema/form/plan.ts';
import { propertyNamesOf, tupleLength } from '../../../../core/schema/shape.ts';
import { Button } from '../../../components/Button.tsx';
import { useForm, type ControlProps, type FieldProps } from './context.ts';
import { firstInputOf, thenFocus } from './rows.tsx';

const DEEPEST_UNASKED = 8;

/** An unused object or tuple shows its fields, unless they recur or would be too many. */
export function startsFolded(plan: Plan, { path, outer, room }: FieldProps): boolean {
  if (plan.control !== 'object' && plan.control !== 'array') return false;
  const size =
    plan.control === 'object' ? propertyNamesOf(plan.shape).length : tupleLength(plan.shape);
  return size > 0 && (size > room || path.length > DEEPEST_UNASKED || recurs(plan, outer));
}

export function FoldedControl({ plan, attributes, onChange }: ControlProps): ReactNode {
  const { form } = useForm();
  const unfold = ({ currentTarget }: MouseEvent): void => {
    const field = currentTarget.closest('.field');
    const picks = plan.selectors.map(({ picked }) => picked);
    const preset = initialEntry(form, plan.shape.parts, true, picks);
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
