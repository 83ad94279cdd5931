import { Calendar, Clock, Palette } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import {
  fromPicker,
  fromPickerInUtc,
  isTimeFormat,
  toPicker,
} from '../../../../core/calls/form/times.ts';
import { patternsOf } from '../../../../core/tools/schema/fits.ts';
import { chromiumInputType, demandsUtc } from '../../../../core/tools/schema/formats.ts';
import { textOf, type MergedSchema } from '../../../../core/tools/schema/merged.ts';
import { IconButton } from '../../../components/Button.tsx';

const PICKERS = new Map([
  ['date', { icon: Calendar, label: 'Pick a date' }],
  ['datetime-local', { icon: Calendar, label: 'Pick a date and time' }],
  ['month', { icon: Calendar, label: 'Pick a month' }],
  ['week', { icon: Calendar, label: 'Pick a week' }],
  ['time', { icon: Clock, label: 'Pick a time' }],
  ['color', { icon: Palette, label: 'Pick a colour' }],
]);

interface PickerProps {
  merged: MergedSchema;
  nameId: string;
  text: string;
  onPick: (text: string) => void;
}

/** Opens the browser's own picker for a format that has one, and types its answer in. */
export function Picker({ merged, nameId, text, onPick }: PickerProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const format = textOf(merged, 'format') ?? '';
  const type = format === 'date-time' ? 'datetime-local' : (chromiumInputType(format) ?? format);
  const picker = PICKERS.get(type);
  if (!picker) return null;

  const open = (): void => {
    input.current!.value = isTimeFormat(format) ? toPicker(format, text) : text;
    input.current!.showPicker();
  };
  const take = (picked: string): void => {
    const inUtc = format === 'date-time' && patternsOf(merged).some(demandsUtc);
    if (inUtc) onPick(fromPickerInUtc(picked));
    else onPick(isTimeFormat(format) ? fromPicker(format, picked) : picked);
  };
  return (
    <span className="field-picker">
      <IconButton {...picker} aria-describedby={nameId} onClick={open} />
      <input
        ref={input}
        type={type}
        tabIndex={-1}
        aria-hidden
        onChange={(event) => take(event.target.value)}
      />
    </span>
  );
}
