export const VALUES = {
  absentEmptyNull: {
    description: 'Absent, empty and null are three different things, for every type.',
    properties: {
      text: { type: 'string' },
      nullableText: { anyOf: [{ type: 'string' }, { type: 'null' }] },
      nullableNumber: { type: ['number', 'null'] },
      flag: { type: 'boolean' },
      tags: { type: ['array', 'null'], items: { type: 'string' } },
      page: { type: 'object', properties: { size: { type: 'integer' } }, required: ['size'] },
    },
  },
  strings: {
    description: 'Formats, a pattern, long text and a password.',
    properties: {
      code: { type: 'string', pattern: '^[A-Z]{3}-\\d{2}$', description: 'Such as ABC-12' },
      email: { type: 'string', format: 'email' },
      day: { type: 'string', format: 'date' },
      at: { type: 'string', format: 'date-time' },
      letter: { type: 'string', maxLength: 2000 },
      password: { type: 'string', format: 'password', minLength: 8 },
    },
    required: ['code'],
  },
  numbers: {
    description: 'Bounds, steps and a default. Try 9007199254740993 as the id.',
    properties: {
      id: { type: 'integer' },
      price: { type: 'number', exclusiveMinimum: 0, multipleOf: 0.01 },
      limit: { type: 'integer', minimum: 1, maximum: 100, default: 20 },
    },
  },
  choices: {
    description: 'Enums of any type, titled constants and a set.',
    properties: {
      size: { $ref: '#/$defs/Size' },
      anything: { enum: [1, '1', '', true, null, [1, 2], { deep: true }] },
      speed: {
        oneOf: [
          { const: 'std', title: 'Standard' },
          { const: 'exp', title: 'Express' },
        ],
      },
      toppings: {
        type: 'array',
        uniqueItems: true,
        items: { enum: ['basil', 'olives', 'chilli'] },
      },
    },
    $defs: { Size: { enum: [1, 2, 4] } },
  },
};
