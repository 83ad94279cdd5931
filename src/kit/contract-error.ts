import type { Finding } from '../core/lint/rule.ts';

/** A tool was refused. The message lists all that is wrong with it. */
export class ContractError extends Error {
  override name = 'ContractError';
  /** The linter's findings, where its rules refused the tool. */
  readonly findings: Finding[];

  constructor(tool: string, faults: string[], findings: Finding[] = []) {
    super([`The tool ${JSON.stringify(tool)} has a broken contract:`, ...faults].join('\n  '));
    this.findings = findings;
  }
}
