import type { ReactNode } from 'react';
import { Button } from '../../components/Button.tsx';

interface SegmentsProps<Name extends string> {
  label: string;
  labels: Record<Name, string>;
  value: Name;
  onChange: (name: Name) => void;
}

export function Segments<Name extends string>(props: SegmentsProps<Name>): ReactNode {
  return (
    <div className="evals-segments" role="group" aria-label={props.label}>
      {(Object.keys(props.labels) as Name[]).map((name) => (
        <Button
          key={name}
          variant="quiet"
          aria-pressed={name === props.value}
          onClick={() => props.onChange(name)}
        >
          {props.labels[name]}
        </Button>
      ))}
    </div>
  );
}
