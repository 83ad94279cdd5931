import { quote } from '../../../secrets/quote.ts';
import type { Safety } from '../safety.ts';

export interface Change {
  path: string;
  message: string;
  /** No caller of the saved contract breaks, and no user is less safe. */
  harmless: boolean;
  safety?: Safety;
  /** This part could not be compared, and the message says why. */
  uncompared?: boolean;
}

/** A change in a schema, without its place. */
export interface Difference {
  /** Follows the parameter's name: "now has maximum 5". */
  text: string;
  /** In an input schema, every value that passed before still passes. */
  harmless: boolean;
  /** In an output schema, code that reads the result may break. */
  breaksReaders?: boolean;
}

export type SchemaField = 'inputSchema' | 'outputSchema';

/** A value within a schema: where it would be with every `$ref` inlined, and its name. */
export interface Place {
  field: SchemaField;
  path: string;
  name: string;
}

const NOUNS = {
  inputSchema: { whole: 'The input', part: 'The parameter' },
  outputSchema: { whole: 'The output', part: 'The output field' },
};

export function within({ field, path, name }: Place, pointer: string, suffix: string): Place {
  return { field, path: path + pointer, name: name + suffix };
}

export function changeAt({ field, path, name }: Place, difference: Difference): Change {
  const subject = name ? `${NOUNS[field].part} ${quote(name)}` : NOUNS[field].whole;
  const harmless = field === 'inputSchema' ? difference.harmless : !difference.breaksReaders;
  return { path, harmless, message: `${subject} ${difference.text}.` };
}
