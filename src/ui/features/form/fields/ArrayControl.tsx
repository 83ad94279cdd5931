import { ArrowDown, ArrowUp, Plus, X } from 'lucide-react';
import { memo, useRef, type ReactNode } from 'react';
import { unlessEmptied, withPlace } from '../../../../core/calls/form/edit.ts';
import { itemsOf, nextId, type Entry, type Item } from '../../../../core/calls/form/entry.ts';
import { initialEntry } from '../../../../core/calls/form/initial.ts';
import { boundOf, itemSchemas, tupleLength } from '../../../../core/tools/schema/merged.ts';
import { Button, IconButton } from '../../../components/Button.tsx';
import { isUnchanged, useForm, useStable, type ControlProps, type FieldProps } from './context.ts';
import { firstInputOf, thenFocus, usePage } from './rows.tsx';

/** The items of a tuple, then rows that can be added, moved and removed. */
export function ArrayControl(props: ControlProps): ReactNode {
  const { path, plan, entry, required, outer, room, attributes, onChange } = props;
  const { form, Field } = useForm();
  const items = itemsOf(entry);
  const places = tupleLength(plan.merged);
  const indexes = Array.from({ length: Math.max(places, items.length) }, (_, index) => index);
  const { shown, more, showAll } = usePage(indexes);
  const list = useRef<HTMLDivElement>(null);
  const adder = useRef<HTMLButtonElement>(null);

  const set = (next: Item[]): void =>
    onChange(unlessEmptied({ kind: 'array', items: next }, required));
  const change = useStable((index: number, next: Entry | undefined) =>
    set(withPlace(items, index, next, places)),
  );
  const move = useStable((index: number, step: number) => {
    const [button, other] = [document.activeElement, index + step];
    if (other < places || other >= items.length) return;
    thenFocus(
      () => set(items.with(index, items[other]!).with(other, items[index]!)),
      () => button,
    );
  });
  const remove = useStable((index: number) =>
    thenFocus(
      () => set(items.toSpliced(index, 1)),
      () => firstInputOf(list.current?.children[index]) ?? adder.current,
    ),
  );
  const restSchemas = itemSchemas(plan.merged, places);
  const add = (): void => {
    const first = nextId(items);
    const blanks = indexes.slice(items.length).map((index) => ({ id: first + index }));
    const added = { id: first + indexes.length, entry: initialEntry(form, restSchemas, true) };
    thenFocus(
      () => {
        showAll();
        set([...items, ...blanks, added]);
      },
      () => firstInputOf(list.current?.children[indexes.length]),
    );
  };

  const isClosed =
    restSchemas.includes(false) ||
    (places > 0 && (restSchemas.length === 0 || boundOf(plan.merged, 'maxItems') <= places));
  return (
    <div ref={list} className="field-children">
      {shown.map((index) => {
        const props = {
          path: [...path, index],
          schemas: itemSchemas(plan.merged, index),
          entry: items[index]?.entry,
          outer: [...outer, ...plan.merged.parts],
          room: places > 0 ? room / places : room,
          slot: index,
          onChange: change,
        };
        return index < places ? (
          <Field
            key={`place ${index}`}
            {...props}
            required={!!entry && index < boundOf(plan.merged, 'minItems')}
          />
        ) : (
          <Row
            key={items[index]!.id}
            {...props}
            required
            isFirst={index === places}
            isLast={index === items.length - 1}
            onMove={move}
            onRemove={remove}
          />
        );
      })}
      {more}
      {!isClosed && (
        <Button
          ref={adder}
          icon={Plus}
          variant="quiet"
          aria-describedby={`${attributes.id}-name`}
          data-adds-to={attributes.name}
          onClick={add}
        >
          Add item
        </Button>
      )}
    </div>
  );
}

interface RowProps extends FieldProps {
  slot: number;
  isFirst: boolean;
  isLast: boolean;
  onMove: (index: number, step: number) => void;
  onRemove: (index: number) => void;
}

const Row = memo(function Row({
  isFirst,
  isLast,
  onMove,
  onRemove,
  ...props
}: RowProps): ReactNode {
  const { Field } = useForm();
  const { slot } = props;
  // Not `disabled`, which would drop the focus when a row reaches the end.
  const actions = (
    <>
      {!(isFirst && isLast) && (
        <>
          <IconButton
            icon={ArrowUp}
            label={`Move item ${slot} up`}
            aria-disabled={isFirst}
            onClick={() => onMove(slot, -1)}
          />
          <IconButton
            icon={ArrowDown}
            label={`Move item ${slot} down`}
            aria-disabled={isLast}
            onClick={() => onMove(slot, 1)}
          />
        </>
      )}
      <IconButton icon={X} label={`Remove item ${slot}`} onClick={() => onRemove(slot)} />
    </>
  );
  return <Field {...props} actions={actions} />;
}, isUnchanged);
