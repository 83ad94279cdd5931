import * as v from 'valibot';
import { InputError } from '../../base/errors.ts';
import {
  isJsonObject,
  nestsDeeperThan,
  type Json,
  type JsonObject,
} from '../../base/json/value.ts';
import { LIMITS } from '../../base/limits.ts';
import { OUTCOMES } from '../../calls/record.ts';
import { CALL_FINDING, LOCATION, TRACE } from '../../calls/trace/schema.ts';
import { SEVERITIES, type Finding } from '../report/finding.ts';
import { describeCounts, worstFirst } from '../report/summary.ts';
import { REPORT_VERSION, type ReportFile } from './full-report.ts';

const text = v.optional(v.string());
const texts = v.optional(v.array(v.string()));
const object = v.custom<JsonObject>(isJsonObject);
const { requests } = TRACE.entries;
const listOf = <T extends v.GenericSchema>(item: T) => v.optional(v.array(item), []);

const FINDING = v.object({
  rule: v.string(),
  severity: v.picklist(SEVERITIES),
  message: v.string(),
  tool: text,
  path: text,
  origin: text,
  location: v.optional(LOCATION),
  routes: texts,
  role: text,
  roles: texts,
  args: v.optional(object),
  answer: text,
  requests,
  evidence: texts,
  alsoIn: texts,
  way: v.optional(v.object({ url: v.string(), after: v.array(v.string()) })),
  repeat: text,
  fix: text,
});

/** The JSON of `lint` and of `check` has the same findings, with fewer fields around them. */
const REPORT = v.object({
  command: v.optional(v.string(), 'report'),
  verdict: v.optional(v.picklist(['pass', 'fail'])),
  createdAt: v.optional(v.pipe(v.string(), v.isoTimestamp())),
  targets: listOf(v.string()),
  summary: text,
  failures: listOf(v.string()),
  findings: v.array(FINDING),
  gaps: listOf(
    v.object({
      message: v.string(),
      tool: v.optional(v.string()),
      intended: v.optional(v.literal(true)),
      unfinished: v.optional(v.literal(true)),
    }),
  ),
  writes: listOf(
    v.object({ tool: v.string(), args: v.custom<Json>(() => true), requests: v.unwrap(requests) }),
  ),
  rules: listOf(v.object({ id: v.string(), why: v.string(), fix: v.string() })),
});

const CALL = v.object({
  tool: v.string(),
  origin: text,
  args: object,
  outcome: v.picklist(OUTCOMES),
  result: v.optional(v.unknown()),
  error: v.optional(v.object({ message: v.string() })),
  location: v.optional(LOCATION),
  trace: v.optional(v.object({ requests })),
  findings: listOf(CALL_FINDING),
});

/** Reads the findings of `report.json`, or of what `lint`, `check` or `call` printed as JSON. */
export function readReport(value: Json, fileName: string): ReportFile {
  const refuse = (cause: string): never => {
    throw new InputError(`${fileName} is not a report that can be opened: ${cause}.`);
  };
  const parse = <T extends v.GenericSchema>(schema: T): v.InferOutput<T> => {
    const parsed = v.safeParse(schema, value, { abortEarly: true });
    if (parsed.success) return parsed.output;
    return refuse(`"${v.getDotPath(parsed.issues[0])}" is missing or of the wrong type`);
  };
  if (!isJsonObject(value) || !('findings' in value || 'outcome' in value))
    return refuse('expected report.json, or the JSON of "toolscope lint", "check" or "call"');
  if (nestsDeeperThan(value, 2 * LIMITS.descriptorDepth)) refuse('it is nested too deeply');
  if (typeof value.version === 'number' && value.version > REPORT_VERSION)
    refuse(`it is in format version ${value.version}, which needs a newer Toolscope`);
  return completed('outcome' in value ? ofCall(parse(CALL)) : parse(REPORT));
}

type Read = v.InferOutput<typeof REPORT>;

function completed({ findings, rules, ...rest }: Read): ReportFile {
  const hasError = findings.some(({ severity }) => severity === 'error');
  const fixes = new Map(findings.map(({ rule, fix = '' }) => [rule, fix]));
  return {
    ...rest,
    version: REPORT_VERSION,
    verdict: rest.verdict ?? (hasError ? 'fail' : 'pass'),
    summary: rest.summary ?? `${describeCounts(findings)}.`,
    findings: worstFirst(findings),
    rules: rules.length > 0 ? rules : Array.from(fixes, ([id, fix]) => ({ id, why: '', fix })),
  };
}

/** The call itself is the first finding, so that it can be opened in the form like any other. */
function ofCall(call: v.InferOutput<typeof CALL>): Read {
  const { tool, origin, args, outcome, result, error, location, trace, findings } = call;
  const answer = typeof result === 'string' ? result : (JSON.stringify(result) ?? error?.message);
  const details = { tool, origin, args, answer, location, requests: trace?.requests };
  const own: Finding = {
    rule: 'call',
    severity: outcome === 'ok' ? 'info' : 'error',
    message: `The call ended as "${outcome}"${error ? `: ${error.message}` : '.'}`,
  };
  return {
    command: 'call',
    summary: `One call of ${tool}.`,
    targets: origin ? [origin] : [],
    findings: [own, ...findings].map((finding) => ({ ...finding, ...details })),
    failures: [],
    gaps: [],
    writes: [],
    rules: [],
  };
}
