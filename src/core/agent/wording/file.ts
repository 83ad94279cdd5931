import { inFile, object, record, refuse, text, type Field } from '../../base/json/fields.ts';
import { InputError } from '../../base/errors.ts';
import { parseJsonText } from '../../base/json/file.ts';
import { isJsonObject, type Json } from '../../base/json/value.ts';
import { quote } from '../../secrets/quote.ts';
import { count } from '../../base/text.ts';
import { LONGEST_DESCRIPTION, type ToolWording, type Wording } from './overrides.ts';

const VERSION = 1;
const EXAMPLE = '{"version": 1, "tools": {"search": {"description": "..."}}}';

/** It may be empty, to try a tool or a parameter without a description. */
const DESCRIPTION: Field<string> = {
  schema: { type: 'string', maxLength: LONGEST_DESCRIPTION },
  read(value, at) {
    if (typeof value !== 'string') refuse(at, 'a description, in double quotes', value);
    if (value.length <= LONGEST_DESCRIPTION) return value;
    throw new InputError(
      `"${at}" exceeds the limit of ${count(LONGEST_DESCRIPTION, 'character')}.`,
    );
  },
};

const TOOL = object<ToolWording>({
  description: DESCRIPTION,
  parameters: record(text("an object with parameters' names as its keys"), DESCRIPTION),
});

const FILE = object<{ version: Json; tools: Wording }>({
  version: { schema: { const: VERSION }, read: () => VERSION },
  tools: record(text("an object with tools' names as its keys"), TOOL),
});

/** Reads a wording file, or throws an InputError that names the file and the field. */
export function readWording(fileText: string, fileName: string): Wording {
  const { value } = parseJsonText(fileText, fileName);
  return inFile(fileName, () => {
    // This comes first, because a later version may have another shape.
    if (isJsonObject(value) && value.version !== undefined && value.version !== VERSION) {
      throw new InputError(`this Toolscope reads "version" 1, not ${quote(value.version)}.`);
    }
    if (!isJsonObject(value) || !isJsonObject(value.tools)) {
      throw new InputError(`expected a wording, such as ${EXAMPLE}.`);
    }
    return FILE.read(value, '').tools;
  });
}

export function wordingText(tools: Wording): string {
  return `${JSON.stringify({ version: VERSION, tools }, null, 2)}\n`;
}
