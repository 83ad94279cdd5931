import type { Finding } from '../core/runs/report/finding.ts';

/** The page or a provider failed, and the message says how. The CLI exits with 1. */
export class Failure extends Error {
  override name = 'Failure';
}

/** A page's server answered with an error status. */
export class HttpFailure extends Failure {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

/** A page's server took the request, and had not answered it when the time was up. */
export class NoAnswer extends Failure {}

/** A module could not be loaded, because the kit refused one of its tools for these findings. */
export class RefusedTool extends Failure {
  readonly findings: Finding[];

  constructor(message: string, findings: Finding[]) {
    super(message);
    this.findings = findings;
  }
}
