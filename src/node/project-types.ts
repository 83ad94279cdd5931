// The public types of a project. Like types.ts, they import nothing that a consumer would have to install.
import type { Contract } from '../core/runs/contract/contract.ts';
import type { Json } from '../core/base/json/value.ts';
import type {
  CheckOptions,
  CheckResult,
  Gap,
  LintOptions,
  LintResult,
  RealWrite,
  RunOptions,
  Verdict,
} from './types.ts';

export type { Contract };

/** The JSON of a command, which has `gaps` only when there is one. */
type Printed<T> = { version: 1; gaps?: Gap[] } & Omit<T, 'gaps'>;

export interface ProjectLintOptions extends LintOptions {
  /** Accepts the changes, and rewrites the config's contract. */
  update?: boolean;
}

/** Each is the flag of `toolscope map` of the same name. */
export interface MapOptions extends RunOptions {
  yes?: boolean;
  allowIrreversible?: boolean;
  tool?: string | string[];
  exclude?: string[];
  maxPages?: number;
}

export interface MapResult extends Contract {
  verdict: Verdict;
  skipped?: {
    links: { path: string; reason: string }[];
    tools: { tool: string; reason: string }[];
  };
  writes: RealWrite[];
}

export interface ModelOptions {
  /** The default is `gemini`. Its key is read from the same variable as the CLI's. */
  provider?: 'gemini' | 'anthropic' | 'openai' | 'openai-responses';
  model?: string;
  baseUrl?: string;
  debuggingTools?: boolean;
}

/** Each is the flag of `toolscope eval` of the same name. */
export interface EvalOptions extends RunOptions, ModelOptions {
  smoke?: boolean;
  yes?: boolean;
  allowIrreversible?: boolean;
  rehearse?: boolean;
  runs?: number;
  concurrency?: number;
  case?: string;
  maxSteps?: number;
  timeout?: number;
  models?: string[];
  /** The path of a wording file. */
  wording?: string;
  compare?: boolean;
}

/** The JSON of `toolscope eval`. With `models` or `compare`, it has a report for each under `models`. */
export interface EvalResult {
  version: 1;
  verdict: Verdict;
  [field: string]: Json;
}

/** A config that is open. Each method gives what its command prints as JSON. */
export interface Project {
  tools(options?: RunOptions): Promise<Contract>;
  lint(options?: ProjectLintOptions): Promise<Printed<LintResult>>;
  check(options?: CheckOptions): Promise<Printed<CheckResult>>;
  map(options?: MapOptions): Promise<MapResult>;
  /** Runs the cases of an evals file. */
  evals(path: string, options?: EvalOptions): Promise<EvalResult>;
  /** Ends its browsers, and the web server if the project started that. */
  close(): Promise<void>;
}
