/** The user's input or set-up is wrong, and the message says how. The CLI exits with 2. */
export class InputError extends Error {
  override name = 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
