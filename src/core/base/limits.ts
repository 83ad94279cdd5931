const MB = 1024 * 1024;

/** Sizes count UTF-16 code units of JSON text. docs/security.md states every limit. */
export const LIMITS = {
  toolsPerTab: 10_000,
  refusalsPerFrame: 100,
  descriptorSize: MB,
  /** How many of a descriptor's unknown fields are kept, and how long the name of one may be. */
  otherFields: 50,
  fieldName: 64,
  descriptorDepth: 64,
  resultSize: 32 * MB,
  argumentsSize: 32 * MB,
  errorSize: 64 * 1024,
  /** How deep the causes of a thrown error are followed, and how many errors or fields are kept. */
  errorDepth: 5,
  errorParts: 20,
  /** How many frames are searched for the app's own code, from where a tool was registered. */
  stackFrames: 24,
  /** How many of a document's scripts are searched for a tool's name. */
  scripts: 250,
  pageErrors: 5,
  /** How many of a document's cookies and stored values are searched for a login. */
  storedValues: 1000,
  /** How many entries of each kind a call's trace keeps, and how long a URL or message may be. */
  traceParts: 50,
  traceText: 2000,
  /** How much of a body is stored, and how much of it the masker and the user see first. */
  traceBody: 4096,
  seenBody: 64 * 1024,
  /** How long a text of the page may be in a trace. */
  /** The texts of a page that are compared before and after a reload. */
  pageTexts: 5000,
  pageText: 300,
  callTimeoutMs: 60_000,
  validationMs: 1000,
  /** The whole wait for a page's tools, which is as long as Chrome's own agent waits. */
  settleMs: 10_000,
  /** The wait for any one request or page load within it. */
  pendingMs: 5000,
  loadMs: 30_000,
  modelResultChars: 8000,
  agentSteps: 50,
  agentRepeats: 3,
  logCalls: 10_000,
  logSize: 200 * MB,
  routes: 1000,
  /** How many links a map follows, unless it is told otherwise. */
  mapPages: 200,
  fileSize: 64 * MB,
} as const;
