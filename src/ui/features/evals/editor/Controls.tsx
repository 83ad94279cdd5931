import { ArrowDown, ArrowUp, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { toPointer, type Path } from '../../../../core/base/json/pointer.ts';
import { Button, IconButton } from '../../../components/Button.tsx';
import { useEditing } from './editing.ts';

/** The destination of a move, as a path in the file after the item has been taken out. */
export interface Destination {
  list: Path;
  index: number;
}

interface AddButtonProps {
  /** Names the button, so that it can take the focus when the item before it is removed. */
  owner?: Path;
  onClick: () => void;
  children: ReactNode;
}

export function AddButton({ owner, onClick, children }: AddButtonProps): ReactNode {
  return (
    <Button
      variant="quiet"
      icon={Plus}
      name={owner && toPointer([...owner, '+'])}
      onClick={onClick}
    >
      <span className="visually-hidden">Add</span>
      {children}
    </Button>
  );
}

export function RemoveButton({
  path,
  noun,
  owner = path.slice(0, -1),
}: {
  path: Path;
  noun: string;
  owner?: Path;
}): ReactNode {
  const { source, act } = useEditing();
  return (
    <IconButton
      icon={X}
      label={`Remove ${noun}`}
      onClick={() => act(source.remove(path), [...owner, '+'])}
    />
  );
}

interface ItemButtonsProps {
  path: Path;
  noun: string;
  up?: Destination;
  down?: Destination;
}

export function ItemButtons({ path, noun, up, down }: ItemButtonsProps): ReactNode {
  const { source, act } = useEditing();
  const mover = (direction: string, icon: typeof ArrowUp, to?: Destination): ReactNode => (
    <IconButton
      icon={icon}
      label={`Move ${noun} ${direction}`}
      name={toPointer([...path, direction])}
      repeatable
      aria-disabled={!to}
      onClick={() =>
        to && act(source.move(path, to.list, to.index), [...to.list, to.index, direction])
      }
    />
  );
  return (
    <div className="evals-icons">
      {mover('up', ArrowUp, up)}
      {mover('down', ArrowDown, down)}
      <RemoveButton path={path} noun={noun} />
    </div>
  );
}
