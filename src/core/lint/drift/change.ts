import { quote } from '../text/quote.ts';

export interface Change {
  path: string;
  message: string;
  /** No caller of the saved contract breaks. */
  harmless: boolean;
}

/** A change, before it is known where. */
export interface Difference {
  /** Goes on from the parameter's name: "now has maximum 5". */
  text: string;
  harmless: boolean;
}

/** A value within the arguments: where it would be with every `$ref` inlined, and its name. */
export interface Place {
  path: string;
  name: string;
}

export function within({ path, name }: Place, pointer: string, suffix: string): Place {
  return { path: path + pointer, name: name + suffix };
}

export function changeAt({ path, name }: Place, { text, harmless }: Difference): Change {
  const subject = name ? `The parameter ${quote(name)}` : 'The input';
  return { path, harmless, message: `${subject} ${text}.` };
}
