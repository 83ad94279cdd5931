/** The page or a provider failed, and the message says how. The CLI exits with 1. */
export class Failure extends Error {
  override name = 'Failure';
}
