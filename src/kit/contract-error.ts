/** A tool was refused. The message lists all that is wrong with it. */
export class ContractError extends Error {
  override name = 'ContractError';

  constructor(tool: string, faults: string[]) {
    super([`The tool ${JSON.stringify(tool)} has a broken contract:`, ...faults].join('\n  '));
  }
}
