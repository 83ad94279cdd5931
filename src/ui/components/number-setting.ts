import { useState, type ComponentProps } from 'react';

interface Edit {
  text: string;
  valid: boolean;
  /** The saved number when the user began to type. */
  before: number;
}

/**
 * The props of a number input that saves as the user types, so that no way of leaving it loses the
 * number. The input's own `min` and `max` decide what is valid.
 */
export function useNumberSetting(
  saved: number,
  save: (value: number) => void,
): { isInvalid: boolean; input: ComponentProps<'input'> } {
  const [edit, setEdit] = useState<Edit>();
  const isInvalid = edit?.valid === false;
  const finish = (): void => {
    if (!isInvalid) setEdit(undefined);
  };
  return {
    isInvalid,
    input: {
      type: 'number',
      required: true,
      value: edit?.text ?? saved,
      'aria-invalid': isInvalid,
      onChange({ target: { value, valueAsNumber, validity } }) {
        const before = edit?.before ?? saved;
        setEdit({ text: value, valid: validity.valid, before });
        // The first digits of an invalid number may be valid, and must not stay saved in its place.
        save(validity.valid ? valueAsNumber : before);
      },
      onKeyDown: ({ key }) => key === 'Enter' && finish(),
      onBlur: finish,
    },
  };
}
