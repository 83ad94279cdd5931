const MB = 1024 * 1024;

/** docs/evals.md states each of these. */
export const EVAL_LIMITS = {
  callsPerCase: 1000,
  caseDepth: 64,
  nameChars: 200,
  /** For matching one run of a case, or for making one call's sample arguments. */
  matchMs: 5000,
  /** Partial orders tried for the unordered groups of one case. */
  orderings: 100_000,
  /** Model requests in one run, beyond one for each expected call. */
  spareSteps: 10,
  runs: 100,
  concurrency: 16,
  models: 10,
  toolWaitMs: 5000,
  formWaitMs: 1000,
  /** The length of each argument list, result and answer that a report shows. */
  reportChars: 4000,
  /** The panel keeps its file and its runs in the browser's storage. */
  panelFileSize: MB,
  keptRuns: 20,
  /** A run keeps this many tools, and up to this size of them in full. */
  keptTools: 1000,
  keptToolsSize: MB / 4,
  /** The length of the description of a tool that is not kept in full. */
  summaryChars: 1000,
  keptRunsSize: 3 * MB,
} as const;
