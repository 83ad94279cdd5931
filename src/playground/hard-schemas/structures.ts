/* oxlint-disable unicorn/no-thenable -- `then` is a keyword of JSON Schema */
const text = { type: 'string' };

export const STRUCTURES = {
  collections: {
    description: 'A list of objects, a tuple, and maps with names of your choice.',
    properties: {
      guests: {
        type: 'array',
        items: {
          type: 'object',
          properties: { name: text, age: { type: 'integer', minimum: 0 } },
          required: ['name'],
        },
      },
      position: {
        type: 'array',
        prefixItems: [
          { type: 'number', title: 'Latitude' },
          { type: 'number', title: 'Longitude' },
        ],
        items: false,
        minItems: 2,
      },
      stock: { type: 'object', additionalProperties: { type: 'integer' } },
      headers: { type: 'object', patternProperties: { '^x-': text }, additionalProperties: false },
    },
  },
  unions: {
    description: 'A union told apart by a tag, and unions of plain types.',
    properties: {
      payment: {
        oneOf: [
          {
            title: 'Card',
            properties: {
              method: { const: 'card' },
              last4: { type: 'string', pattern: '^\\d{4}$' },
            },
            required: ['method', 'last4'],
          },
          {
            title: 'Invoice',
            properties: { method: { const: 'invoice' }, days: { type: 'integer', default: 30 } },
            required: ['method'],
          },
        ],
      },
      id: { type: ['string', 'integer'] },
      width: {
        anyOf: [
          { type: 'number' },
          { const: 'auto' },
          { type: 'array', items: { type: 'number' } },
        ],
      },
    },
    required: ['payment'],
  },
  conditions: {
    description: 'Fields that come and go: allOf, if/then/else and dependencies.',
    allOf: [
      { properties: { country: { enum: ['US', 'FR'] } }, required: ['country'] },
      { properties: { coupon: text } },
    ],
    if: { properties: { country: { const: 'US' } }, required: ['country'] },
    then: { properties: { zip: { type: 'string', pattern: '^\\d{5}$' } }, required: ['zip'] },
    else: { properties: { postcode: text } },
    dependentSchemas: { coupon: { properties: { campaign: text }, required: ['campaign'] } },
  },
  recursive: {
    description: 'A filter made of filters, in draft 7. It unfolds as far as you ask.',
    $schema: 'http://json-schema.org/draft-07/schema#',
    properties: { filter: { $ref: '#/definitions/Filter' } },
    definitions: {
      Filter: {
        type: 'object',
        properties: {
          field: text,
          not: { $ref: '#/definitions/Filter' },
          all: { type: 'array', items: { $ref: '#/definitions/Filter' } },
        },
      },
    },
  },
  twoHundredFields: {
    description: 'A long form, which should type as smoothly as a short one.',
    properties: Object.fromEntries(
      Array.from({ length: 200 }, (_, index) => [
        `field${index}`,
        [text, { type: 'integer' }, { enum: ['a', 'b'] }, { type: ['string', 'null'] }][index % 4],
      ]),
    ),
  },
};
