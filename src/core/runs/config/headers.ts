import { InputError } from '../../base/errors.ts';
import { record, text, type Field } from '../../base/json/fields.ts';

const VALUE = text('one line of text', /^[^\r\n]*$/);

export const HEADERS = record(text('an object of header names', /^[\w!#$%&'*+.^`|~-]+$/), {
  schema: VALUE.schema,
  read(value, at) {
    try {
      return VALUE.read(value, at);
    } catch {
      // The usual message would repeat the value, which may be a credential.
      throw new InputError(`"${at}" must be one line of text.`);
    }
  },
} satisfies Field<string>);

/** Fills in each `${NAME}`. CI gives a secret that it withholds as empty text, so that is refused too. */
export function expandHeaders(
  headers: Record<string, string>,
  variable: (name: string) => string | undefined,
): Record<string, string> {
  const expand = (header: string, value: string): string =>
    value.replace(/\$\{([^}]*)\}/g, (_, name: string) => {
      const found = variable(name)?.trim();
      if (found) return found;
      throw new InputError(
        `the header "${header}" needs the environment variable ${name}, which is not set.`,
      );
    });
  return Object.fromEntries(
    Object.entries(headers).map(([header, value]) => [header, expand(header, value)]),
  );
}
