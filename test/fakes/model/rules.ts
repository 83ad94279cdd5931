/** A request that broke a rule, with the provider's own kind of answer. */
export class Refusal extends Error {
  constructor(status, error) {
    super(error.message);
    this.status = status;
    this.json = { error };
  }
}

/** The strictest rule among providers. */
export const FUNCTION_NAME = /^[A-Za-z_][\w-]{0,62}$/;

/** Whether any object within `value` passes the test. */
export function holds(value, test) {
  if (typeof value !== 'object' || value === null) return false;
  return test(value) || Object.values(value).some((child) => holds(child, test));
}

/** Text as a stream gives it: in pieces. */
export function halves(text) {
  const characters = Array.from(text);
  const middle = Math.ceil(characters.length / 2);
  return [characters.slice(0, middle).join(''), characters.slice(middle).join('')].filter(Boolean);
}
