import type { Finding } from '../core/runs/report/finding.ts';

/** A tool was refused. The message lists all that is wrong with it. */
export class ContractError extends Error {
  override name = 'ContractError';
  /** What is wrong, as the linter would report it. */
  readonly findings: Finding[];

  constructor(tool: string, faults: string[], findings?: Finding[]) {
    super([`The tool ${JSON.stringify(tool)} has a broken contract:`, ...faults].join('\n  '));
    this.findings = findings ?? faults.map((fault) => toFinding(tool, fault));
  }
}

export function toFinding(tool: unknown, message: string, rule = 'registration-refused'): Finding {
  return { rule, severity: 'error', tool: typeof tool === 'string' ? tool : undefined, message };
}
