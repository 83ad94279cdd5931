/** A request that broke a rule, with the provider's own kind of answer. */
export class Refusal extends Error {
  readonly status: number;
  readonly json: object;

  constructor(status: number, error: { message: string; [field: string]: unknown }, rest = {}) {
    super(error.message);
    this.status = status;
    this.json = { ...rest, error };
  }
}

/** The strictest rule among providers. */
export const FUNCTION_NAME = /^[A-Za-z_][\w-]{0,62}$/;

export const IMAGE_URL = /^data:image\/(png|jpeg|webp|gif);base64,[A-Za-z0-9+/]+=*$/;

/** Whether any object within `value` passes the test. */
export function holds(value: unknown, test: (each: Record<string, unknown>) => boolean): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return (
    test(value as Record<string, unknown>) ||
    Object.values(value).some((child) => holds(child, test))
  );
}

/** The first field of `request` that is not listed. The list is checked against the SDK's type. */
export function unknownField<T extends object>(request: T, known: (keyof T)[]): string | undefined {
  return Object.keys(request).find((field) => !known.includes(field as keyof T));
}
