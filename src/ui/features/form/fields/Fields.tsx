import { useMemo, type ReactNode } from 'react';
import { entryOf, type Entry } from '../../../../core/calls/form/entry.ts';
import { rootSchemas } from '../use-draft.ts';
import { FormContext } from './context.ts';
import { Field } from './Field.tsx';
import './Fields.css';

const ROOM = 3000;

interface FieldsProps extends Omit<FormContext, 'Field'> {
  entry: Entry;
  onChange: (entry: Entry) => void;
}

/** The controls for a tool's arguments. */
export function Fields(props: FieldsProps): ReactNode {
  const { tool, declareNotSecret, form, problems, entry, onChange } = props;
  const context = useMemo(
    () => ({ tool, declareNotSecret, form, problems, Field }),
    [tool, declareNotSecret, form, problems],
  );
  return (
    <FormContext value={context}>
      <Field
        path={[]}
        schemas={rootSchemas(form.root)}
        entry={entry}
        required
        outer={[]}
        room={ROOM}
        slot=""
        onChange={(_, next) => onChange(next ?? entryOf({}))}
      />
    </FormContext>
  );
}
