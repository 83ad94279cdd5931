import type { JsonError, JsonSchemaValidatorParams, Keyword } from 'json-schema-library';
import { wanted } from './messages.ts';

/** Explains a failed `anyOf` or `oneOf` by the option that the value was meant for. */
export function unionValidator(keyword: 'anyOf' | 'oneOf'): Keyword['validate'] {
  return (params) => {
    const { node, data, pointer, path } = params;
    const failures: JsonError[][] = [];
    let matches = 0;
    for (const option of node[keyword] ?? []) {
      const { errors } = option.validate(data, pointer, path);
      if (errors.length > 0) failures.push(errors);
      else if (keyword === 'anyOf') return undefined;
      else matches++;
    }
    if (matches === 0) return explain(failures, params);
    const details = { pointer, schema: node.schema, value: data };
    return matches === 1 ? undefined : node.createError('multiple-one-of-error', details, '');
  };
}

function explain(failures: JsonError[][], params: JsonSchemaValidatorParams): JsonError[] {
  const { node, pointer, data } = params;
  const anyOfThese = (errors: JsonError[], at: string): JsonError[] => {
    const expected = errors.flatMap((error) => wanted(error) ?? []);
    const details = { pointer: at, schema: node.schema, value: data, expected };
    return [node.createError('union-error', details, '')];
  };
  const wrongKind = (errors: JsonError[]): JsonError | undefined =>
    errors.find((error) => error.data.pointer === pointer && wanted(error));
  const wrongTag = (errors: JsonError[]): JsonError | undefined =>
    errors.find(
      ({ code, data: { pointer: at } }) =>
        code === 'enum-error' && at.lastIndexOf('/') === pointer.length,
    );

  const ofItsKind = failures.filter((errors) => !wrongKind(errors));
  if (ofItsKind.length === 0) {
    return anyOfThese(
      failures.map((errors) => wrongKind(errors.toSorted(enumsFirst))!),
      pointer,
    );
  }
  const tagged = ofItsKind.filter((errors) => !wrongTag(errors));
  if (tagged.length === 0 && ofItsKind.length > 1) {
    const tags = ofItsKind.map((errors) => wrongTag(errors)!);
    const at = tags[0]!.data.pointer;
    if (tags.every((tag) => tag.data.pointer === at)) return anyOfThese(tags, at);
  }
  return surest(tagged.length > 0 ? tagged : ofItsKind);
}

/** The errors that all the options share, or else those of the closest option. */
function surest(failures: JsonError[][]): JsonError[] {
  const gist = ({ code, data }: JsonError): string =>
    `${code as string} ${data.pointer} ${data.key as string}`;
  const nearest = failures.reduce((best, errors) => (errors.length < best.length ? errors : best));
  const gists = failures.map((errors) => new Set(errors.map(gist)));
  const shared = nearest.filter((error) => gists.every((set) => set.has(gist(error))));
  return shared.length > 0 ? shared : nearest;
}

/** A list of values says more than their type. */
function enumsFirst(a: JsonError, b: JsonError): number {
  return Number(b.code === 'enum-error') - Number(a.code === 'enum-error');
}
