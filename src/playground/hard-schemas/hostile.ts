export const HOSTILE = {
  brokenReferences: {
    description: 'References that lead nowhere, elsewhere, and in a circle.',
    properties: {
      fine: { type: 'string' },
      missing: { $ref: '#/$defs/Missing' },
      remote: { $ref: 'https://schemas.example/address.json' },
      cyclic: { $ref: '#/$defs/Loop' },
    },
    $defs: { Loop: { $ref: '#/$defs/Loop' } },
  },
  endlessPattern: {
    description: 'Forty times "a" and then "!" makes this pattern backtrack for hours.',
    properties: { text: { type: 'string', pattern: '^(a+)+$' } },
  },
  oddNames: {
    description: 'Names that mean something to JavaScript, to JSON Pointer or to HTML.',
    properties: Object.fromEntries(
      ['__proto__', 'constructor', 'a/b~c', '', '<img src=x>'].map((name) => [
        name,
        { type: 'string', minLength: 2 },
      ]),
    ),
    additionalProperties: false,
  },
};
