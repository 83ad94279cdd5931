import { isJsonObject, ownValue, type Json } from '../../../base/json/value.ts';

/** The library whose objects stand in the place of a JSON Schema, or of its parameters. */
export function libraryOf(schema: Json | undefined): string | undefined {
  if (!isJsonObject(schema)) return undefined;
  const { properties, ...rest } = schema;
  const candidates = [
    schema,
    ...Object.values(rest),
    ...Object.values(isJsonObject(properties) ? properties : {}),
  ];
  return candidates.map(vendorOf).find(Boolean);
}

function vendorOf(value: Json): string | undefined {
  const vendor = ownValue(ownValue(value, '~standard'), 'vendor');
  if (typeof vendor === 'string')
    return vendor.replace(/^./, (first) => first.toUpperCase()).slice(0, 20);
  const isZod3 = typeof ownValue(ownValue(value, '_def'), 'typeName') === 'string';
  const kind = ownValue(ownValue(value, 'def'), 'type');
  return isZod3 || (typeof kind === 'string' && kind === ownValue(value, 'type'))
    ? 'Zod'
    : undefined;
}
