// The library's public types. They import nothing that a consumer would have to install.
import type { PublicRecord } from '../core/calls/public-record.ts';
import type { Json } from '../core/base/json/value.ts';
import type { Gap } from '../core/tools/gaps.ts';
import type { ManifestTool } from '../core/tools/manifest.ts';
import type { RealWrite } from '../core/calls/trace/real-writes.ts';
import type { Finding as AnyFinding, Severity } from '../core/runs/report/finding.ts';
import type { Verdict } from '../core/runs/report/verdict.ts';

export type {
  Severity,
  Verdict,
  Gap as CheckGap,
  RealWrite,
  Gap,
  Json,
  ManifestTool as Tool,
  PublicRecord as CallRecord,
};

export interface Abortable {
  signal?: AbortSignal;
}

/** The options of `attach`. Each is the page flag of the same name. */
export interface AttachOptions extends Abortable {
  /** More origins whose pages and frames may be read. */
  trust?: string[];
  /** Tools to wait for before the session is given. */
  waitFor?: string[];
  /** How long a page may take to load, in milliseconds. */
  loadTimeout?: number;
  /** How long to wait, in all, for a page that is still busy, in milliseconds. */
  settleTimeout?: number;
  /** `Name: value` lines, or an object. They are sent to trusted origins only. */
  header?: string | string[] | Record<string, string>;
  ignoreHttpsErrors?: boolean;
  /** Submits a form that waits for its user. */
  submit?: boolean;
  /** Requests that only read, such as `POST /api/lookup`, as in a config file. */
  readRequests?: string[];
}

/** The options of `open`. Each is the page flag of the same name. */
export interface OpenOptions extends AttachOptions {
  headed?: boolean;
  profile?: string;
  sandbox?: boolean;
  /** The path of Playwright's file of cookies and storage. */
  storageState?: string;
  /** A module whose default export runs before the target loads, or that function itself. */
  // oxlint-disable-next-line typescript/no-explicit-any -- a page of the caller's Playwright version
  setup?: string | ((given: { page: any }) => unknown);
  /** The endpoint of a Chrome that is running, or `chrome` for the user's own. */
  cdp?: string;
}

export interface ProjectOpenOptions extends OpenOptions {
  /** Covers only this role of the config. */
  role?: string;
}

export interface CallOptions extends Abortable {
  /** How long the tool may take, in milliseconds. */
  timeout?: number;
  /** False sends arguments that fail the tool's schema. */
  validate?: boolean;
  /** Which frame to call in, where several have the tool. */
  origin?: string;
  /** Makes the call in a copy of the page, from which no write and no new request leaves. */
  rehearse?: boolean;
  /** With `rehearse`: what held requests are answered with. The default is the status 200. */
  answer?: number | 'offline' | 'hang';
}

export interface RunOptions extends Abortable {
  /** Whether a gap makes the verdict `fail`. By default one does only for the config's app. */
  failOnGaps?: boolean;
}

export interface LintOptions extends RunOptions {
  preset?: 'recommended' | 'strict';
  /** Severities by rule id, as in a config file. */
  rules?: Record<string, Severity | 'off'>;
  /** A saved contract to compare with: its path, or its content. */
  against?: string | object;
  /** The clients whose limits are checked, such as `chatgpt`. */
  clients?: string[];
  /** Any change from the contract is an error. */
  exact?: boolean;
}

/** A finding, as in the JSON of `toolscope lint`. */
export interface Finding extends AnyFinding {
  fix: string;
  target: string;
}

export interface LintResult {
  verdict: Verdict;
  findings: Finding[];
  gaps: Gap[];
}

/** The options of `check`. Each is the flag, or the setting of the config, of the same name. */
export interface CheckOptions extends RunOptions {
  /** Checks only these tools. With `yes`, naming a write approves it on any site. */
  tool?: string | string[];
  /** Really calls the writes and undeclared tools that it would rehearse, on this machine. */
  yes?: boolean;
  /** Includes irreversible tools, in rehearsals too. */
  allowIrreversible?: boolean;
  seed?: number;
  /** How many inputs each read gets. Or, as in a config file, the arguments from which a write takes its ids. */
  inputs?: number | Record<string, Record<string, Json>[]>;
  /** Patterns of tools and paths that get no call. */
  exclude?: string[];
  /** How long one call may take, in milliseconds. */
  timeout?: number;
  /** Severities by rule id. */
  rules?: Record<string, Severity | 'off'>;
  /** By tool, the rules whose warnings are accepted. */
  accept?: Record<string, string[]>;
}

/** A finding, as in the JSON of `toolscope check`. */
export type CheckFinding = AnyFinding &
  Required<Pick<Finding, 'tool' | 'args' | 'evidence' | 'repeat' | 'fix'>>;

export interface CheckResult {
  verdict: Verdict;
  findings: CheckFinding[];
  gaps: Gap[];
  seed: number;
  /** Each tool's calls, and how many of those with valid input succeeded. */
  tools: {
    name: string;
    calls: number;
    successes: number;
    /** None of its calls reached the server. */
    rehearsed?: true;
    /** What it was seen to do besides reading. */
    seen?: string[];
  }[];
  /** The calls that really wrote. */
  writes: RealWrite[];
}

export interface GotoOptions extends Abortable {
  /** The path on which it should end. Ending on any other than the one asked for is a gap. */
  redirectsTo?: string;
  /** Tools to wait for. */
  waitFor?: string[];
}

/** A target that is open. */
export interface Session {
  /** The tools, once the page has settled, as in `toolscope tools --json`. */
  tools(options?: Abortable): Promise<ManifestTool[]>;
  /** What may be missing from the latest list of tools. */
  gaps(): Gap[];
  /** The record of `toolscope call --json`. A call that fails resolves too. */
  call(name: string, args?: object, options?: CallOptions): Promise<PublicRecord>;
  lint(options?: LintOptions): Promise<LintResult>;
  /** Calls the tools with made-up input, as `toolscope check` does. Without `yes`, writes are rehearsed. */
  check(options?: CheckOptions): Promise<CheckResult>;
  /** Loads an address, which may be relative to the page's, and waits for its tools. */
  goto(url: string, options?: GotoOptions): Promise<void>;
  /** Closes what the session opened. A page given to `attach` stays open. */
  close(): Promise<void>;
}

/** A `Page` of any recent version of Playwright. */
export interface PlaywrightPage {
  url(): string;
  frames(): unknown[];
  context(): unknown;
}
