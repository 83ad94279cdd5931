import { useRef, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { usePanel } from '../hooks.ts';
import './Split.css';

interface SplitProps {
  /** The split is remembered under this name. */
  name: string;
  /** The upper part's share of the height, until the user moves the divider. */
  initial: number;
  /** The upper part takes no more pixels than this, so a short list leaves no gap. */
  upperNeeds?: number;
  upper: ReactNode;
  lower: ReactNode;
}

const KEY_STEPS: Record<string, number> = { ArrowUp: -0.05, ArrowDown: 0.05 };
const bounded = (share: number): number => Math.min(0.85, Math.max(0.1, share));

/** Two parts, one above the other, that scroll alone. */
export function Split({ name, initial, upperNeeds, upper, lower }: SplitProps): ReactNode {
  const { settings } = usePanel();
  const saved = useStore(settings, ({ splits }) => splits[name] ?? initial);
  const [dragged, setDragged] = useState<number>();
  const container = useRef<HTMLDivElement>(null);
  const share = dragged ?? saved;

  const save = (next: number): void =>
    settings.setState(({ splits }) => ({ splits: { ...splits, [name]: bounded(next) } }));
  const drag = (event: PointerEvent): void => {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { top, height } = container.current!.getBoundingClientRect();
    setDragged(bounded((event.clientY - top) / height));
  };
  const drop = (): void => {
    save(share);
    setDragged(undefined);
  };
  const step = ({ key }: KeyboardEvent): void => {
    if (KEY_STEPS[key]) save(share + KEY_STEPS[key]);
  };

  return (
    <div ref={container} className="view">
      <div
        className="view split-upper"
        style={{ height: `${share * 100}%`, maxHeight: upperNeeds }}
      >
        {upper}
      </div>
      <div
        className="split-divider"
        role="separator"
        aria-label="Resize the list"
        aria-valuenow={Math.round(share * 100)}
        tabIndex={0}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onLostPointerCapture={drop}
        onKeyDown={step}
      />
      <div className="view">{lower}</div>
    </div>
  );
}
