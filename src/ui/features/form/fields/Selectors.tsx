import type { ReactNode } from 'react';
import type { Plan } from '../../../../core/calls/form/plan.ts';

interface SelectorsProps {
  plan: Plan;
  pointer: string;
  nameId?: string;
  onPick: (selector: number, option: number) => void;
}

/** The lists in which the user picks an option of a union. They send nothing, so they have no `name`. */
export function Selectors({ plan, pointer, nameId, onPick }: SelectorsProps): ReactNode {
  return plan.selectors.map(({ labels, picked }, selector) => (
    <select
      key={selector}
      className="field-selector"
      aria-label="Kind of value"
      aria-describedby={nameId}
      data-options-of={pointer}
      value={picked}
      onChange={(event) => onPick(selector, event.target.selectedIndex)}
    >
      {labels.map((label, option) => (
        <option key={option} value={option}>
          {label}
        </option>
      ))}
    </select>
  ));
}
