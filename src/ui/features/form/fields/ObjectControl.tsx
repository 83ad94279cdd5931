import { Plus, X } from 'lucide-react';
import { memo, useRef, type ReactNode } from 'react';
import { ownValue } from '../../../../core/base/json/value.ts';
import { unlessEmptied, withProperty } from '../../../../core/calls/form/edit.ts';
import { membersOf, nextId, type Entry, type Member } from '../../../../core/calls/form/entry.ts';
import { initialEntry } from '../../../../core/calls/form/initial.ts';
import {
  freeSchemas,
  propertiesOf,
  takesFreeNames,
  type Property,
} from '../../../../core/calls/form/properties.ts';
import { Button, IconButton } from '../../../components/Button.tsx';
import { isUnchanged, useForm, useStable, type ControlProps, type FieldProps } from './context.ts';
import { firstInputOf, thenFocus, usePage } from './rows.tsx';

const SCALARS: unknown[] = ['string', 'number', 'integer', 'boolean'];

/** The fields that the schema names, then rows whose names the user types. */
export function ObjectControl(props: ControlProps): ReactNode {
  const { path, plan, entry, required, outer, room, attributes, onChange } = props;
  const { form, Field } = useForm();
  const properties = propertiesOf(form, plan);
  const names = new Set(properties.map(({ name }) => name));
  const members = membersOf(entry);
  const active = members.filter(({ parked }) => !parked);
  const named = new Map(
    active.filter(({ free }) => !free).map((member) => [member.key, member.entry]),
  );
  const fields = usePage(properties);
  const rows = usePage(active.filter(({ key, free }) => free || !names.has(key)));
  const list = useRef<HTMLDivElement>(null);
  const adder = useRef<HTMLButtonElement>(null);

  const set = (next: Member[]): void =>
    onChange(unlessEmptied({ kind: 'object', members: next }, required));
  const changeProperty = useStable((name: string, next: Entry | undefined) =>
    set(withProperty(members, name, next, [...names])),
  );
  const editRow = (id: number, change: Partial<Member>): void =>
    set(
      members.map((member) => (member.id === id ? { ...member, ...change, free: true } : member)),
    );
  const changeRow = useStable((id: number, next: Entry | undefined) =>
    editRow(id, { entry: next }),
  );
  const rename = useStable((id: number, key: string) => editRow(id, { key }));
  const remove = useStable((id: number) =>
    thenFocus(
      () => set(members.filter((member) => member.id !== id)),
      () => adder.current ?? firstInputOf(list.current),
    ),
  );
  const add = (): void => {
    const row = {
      id: nextId(members),
      key: '',
      free: true,
      entry: initialEntry(form, freeSchemas(form, plan, ''), true),
    };
    thenFocus(
      () => {
        rows.showAll();
        set([...members, row]);
      },
      () => firstInputOf(adder.current?.previousElementSibling),
    );
  };

  const nameId = path.length > 0 ? `${attributes.id}-name` : undefined;
  const inner = {
    outer: [...outer, ...plan.merged.parts],
    room: room / Math.max(1, properties.filter(mayNest).length),
  };
  const takesRows = takesFreeNames(plan);
  return (
    <div ref={list} className="field-children">
      {fields.shown.map(({ name, schemas, required }) => (
        <Field
          key={name}
          {...inner}
          path={[...path, name]}
          schemas={schemas}
          entry={named.get(name)}
          required={required}
          slot={name}
          onChange={changeProperty}
        />
      ))}
      {fields.more}
      {rows.shown.map(({ id, key, entry }) => (
        <Row
          key={id}
          {...inner}
          path={[...path, key]}
          schemas={freeSchemas(form, plan, key)}
          entry={entry}
          required
          slot={id}
          onChange={changeRow}
          onRename={rename}
          onRemove={remove}
        />
      ))}
      {rows.more}
      {takesRows && (
        <Button
          ref={adder}
          icon={Plus}
          variant="quiet"
          aria-describedby={nameId}
          data-adds-to={attributes.name}
          onClick={add}
        >
          Add entry
        </Button>
      )}
      {path.length === 0 && !takesRows && properties.length + rows.shown.length === 0 && (
        <p className="quiet">This tool takes no arguments.</p>
      )}
    </div>
  );
}

function mayNest({ schemas }: Property): boolean {
  return !schemas.some((schema) => SCALARS.includes(ownValue(schema, 'type')));
}

interface RowProps extends FieldProps {
  slot: number;
  onRename: (id: number, key: string) => void;
  onRemove: (id: number) => void;
}

const Row = memo(function Row({ onRename, onRemove, ...props }: RowProps): ReactNode {
  const { Field } = useForm();
  const key = String(props.path.at(-1));
  return (
    <Field
      {...props}
      label={
        <input
          className="code field-key"
          aria-label="Name of the entry"
          placeholder="name"
          spellCheck={false}
          value={key}
          onChange={({ target }) => onRename(props.slot, target.value)}
        />
      }
      actions={
        <IconButton
          icon={X}
          label={`Remove ${key || 'the entry'}`}
          onClick={() => onRemove(props.slot)}
        />
      }
    />
  );
}, isUnchanged);
