import { useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { shallow } from 'zustand/shallow';
import { afterPicking, followingPlan, keepsEntry } from '../../../../core/calls/form/edit.ts';
import type { Entry } from '../../../../core/calls/form/entry.ts';
import { canShow, planField, type Plan } from '../../../../core/calls/form/plan.ts';
import { useForm, type FieldProps } from './context.ts';

interface FieldState {
  plan: Plan;
  change: (entry: Entry | undefined) => void;
  pick: (selector: number, option: number) => void;
}

/** A field's plan, and the two ways in which the user changes it. */
export function useField({ schemas, entry, required, slot, onChange }: FieldProps): FieldState {
  const { form } = useForm();
  const [picks, setPicks] = useState<number[]>(entry?.picks ?? []);
  const natural = planField(form, schemas, entry, picks);
  const plan: Plan = canShow(natural, entry) ? natural : { ...natural, control: 'json' };
  const picked = plan.selectors.map((selector) => selector.picked);
  // The entry keeps the picks, so that they are there when its form is shown again.
  const report = (next: Entry | undefined, chosen = picked): void =>
    onChange(slot as never, next && chosen.length > 0 ? { ...next, picks: chosen } : next);

  // What the field held under options that the user has left, the latest first.
  const setAside = useRef<{ picks: number[]; entry: Entry }[]>([]);

  // A condition that depends on a pattern is settled a moment after the edit, by the worker.
  const afterEdit = useRef<Plan>(undefined);
  const catchUp = useEffectEvent(() => {
    if (!entry || afterEdit.current?.merged.root !== form.root) return;
    const next = followingPlan(form, afterEdit.current, plan, entry);
    afterEdit.current = plan;
    if (next !== entry) report(next);
  });
  // A plain effect could run after the next key, and would then put the older entry back.
  useLayoutEffect(() => catchUp(), [form.test]);

  return {
    plan,
    change(next) {
      // After the first edit the picked options stay, even if the value also fits another.
      if (!shallow(picks, picked)) setPicks(picked);
      if (next?.kind !== 'object') return report(next);
      afterEdit.current = planField(form, schemas, next, picked);
      report(followingPlan(form, plan, afterEdit.current, next));
    },
    pick(selector, option) {
      const next = [...picked.slice(0, selector), option];
      const earlier = setAside.current.find((each) =>
        shallow(each.picks.slice(0, next.length), next),
      );
      const isLost =
        entry && (earlier || !keepsEntry(planField(form, schemas, entry, next), entry));
      setAside.current = [
        ...(isLost ? [{ picks: picked, entry }] : []),
        ...setAside.current.filter((each) => each !== earlier),
      ];
      afterEdit.current = undefined;
      setPicks(earlier?.picks ?? next);
      const kept = earlier?.entry ?? afterPicking(form, { schemas, required, plan, entry }, next);
      report(kept, earlier?.picks ?? next);
    },
  };
}
