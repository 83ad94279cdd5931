/** The value as it would arrive through JSON, and safe from later changes. Throws on a cycle. */
export function jsonCopy<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value) ?? 'null') as Value;
}
