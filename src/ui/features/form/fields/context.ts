import { createContext, use, useCallback, useInsertionEffect, useRef } from 'react';
import type { ComponentType, Context, ReactNode } from 'react';
import { shallow } from 'zustand/shallow';
import type { Path } from '../../../../core/base/json/pointer.ts';
import type { Json } from '../../../../core/base/json/value.ts';
import type { Entry } from '../../../../core/calls/form/entry.ts';
import type { FormSchema, Plan } from '../../../../core/calls/form/plan.ts';
import type { SecretHints } from '../../../../core/secrets/fields.ts';
import type { Problems } from '../problems.ts';

export interface FormContext {
  tool: SecretHints;
  declareNotSecret: (path: Path, isNotSecret: boolean) => void;
  form: FormSchema;
  problems: Problems;
  /**
   * The field component, passed down to avoid an import cycle with the object and array controls.
   */
  Field: ComponentType<FieldProps>;
}

export const FormContext: Context<FormContext | undefined> = createContext<FormContext | undefined>(
  undefined,
);

export function useForm(): FormContext {
  return use(FormContext)!;
}

export interface FieldProps {
  path: Path;
  schemas: readonly Json[];
  entry: Entry | undefined;
  /** A row of a list or a map counts as required: it goes away only by being removed. */
  required: boolean;
  /** The schemas of the objects and tuples around it, used to detect a recursive schema. */
  outer: readonly Json[];
  /** About how many controls it may draw before the user asks for more. */
  room: number;
  /** Tells its parent which child changed, so that all children can share one callback. */
  slot: string | number;
  onChange: (slot: never, entry: Entry | undefined) => void;
  /** For a row: a control that replaces the name, and the row's buttons. */
  label?: ReactNode;
  actions?: ReactNode;
}

/** What every control gets from its field. */
export interface ControlProps extends Pick<
  FieldProps,
  'path' | 'entry' | 'required' | 'outer' | 'room'
> {
  plan: Plan;
  /** For the element that takes the input. */
  attributes: {
    id: string;
    name: string;
    'aria-describedby': string;
    'aria-invalid': boolean;
    'aria-required': boolean;
  };
  onChange: (entry: Entry | undefined) => void;
}

/** One function for the life of a component, so that unchanged children are not drawn again. */
export function useStable<Args extends unknown[]>(
  handler: (...args: Args) => void,
): (...args: Args) => void {
  const latest = useRef(handler);
  // This runs before the layout effects of child fields, which may call it.
  useInsertionEffect(() => {
    latest.current = handler;
  });
  return useCallback((...args: Args) => latest.current(...args), []);
}

/** For `memo`. Compares arrays by their items, since each render makes new arrays. */
export function isUnchanged<Props extends FieldProps>(before: Props, after: Props): boolean {
  return (Object.keys(after) as (keyof Props)[]).every(
    (key) =>
      before[key] === after[key] || (Array.isArray(after[key]) && shallow(before[key], after[key])),
  );
}
