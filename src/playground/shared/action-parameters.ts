/** The two parameters that make an irreversible tool safe to preview and to retry. */
export const ACTION_PARAMETERS = {
  idempotencyKey: {
    type: 'string',
    minLength: 16,
    description: 'A new random key for each intended action. A repeated key acts only once.',
  },
  dryRun: { type: 'boolean', description: 'Shows what would happen, and changes nothing' },
} as const;
