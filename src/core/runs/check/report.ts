import { hasKey } from '../../calls/conventions.ts';
import type { JsonObject } from '../../base/json/value.ts';
import type { Finding } from '../report/finding.ts';
import { quote, shortList } from '../../secrets/quote.ts';
import type { Masker } from '../../secrets/masker.ts';
import { distinctGaps, type Gap } from '../../tools/gaps.ts';
import type { Tool } from '../../tools/tool.ts';
import { suspectedReads } from '../../calls/trace/findings.ts';
import { dependsOnHeld } from '../../calls/trace/writes.ts';
import { count } from '../../base/text.ts';
import { CHECK_RULES } from './all-rules.ts';
import type { EarlierCall } from './checked-page.ts';
import { CHECK_LIMITS, isAccepted, type CheckOptions } from './options.ts';
import { withoutOwnSecrets } from './own-secrets.ts';
import type { CheckRuleId } from './rule-ids.ts';
import { withStandInKey } from './seeds.ts';
import type { ToolHistory } from './tool-history.ts';

export interface CheckFinding extends Finding {
  rule: CheckRuleId;
  tool: string;
  args: JsonObject;
  /** The input breaks the tool's schema on purpose. */
  isInvalid: boolean;
  /** The guard held a write of the call that shows it. */
  wasHeld: boolean;
  /** The lines of `readRequests` for its held requests that may only read. */
  readLines: string[];
  evidence: string[];
  /** The page on which to repeat it, and the calls to make there first. */
  url: string;
  after: EarlierCall[];
  subject: Tool;
}

export interface CheckedTool {
  name: string;
  /** Without the calls that were made only to see what another tool changed. */
  calls: number;
  /** The calls with valid input that succeeded. */
  successes: number;
}

export interface CheckReport {
  findings: CheckFinding[];
  gaps: Gap[];
  seed: number;
  tools: CheckedTool[];
}

interface Gathered {
  histories: ToolHistory[];
  gaps: Gap[];
  appeared: string[];
}

export function reportOn(
  { histories, gaps, appeared }: Gathered,
  options: CheckOptions,
): CheckReport {
  const { only, signal, seed = CHECK_LIMITS.seed } = options;
  const byName = histories.toSorted((a, b) =>
    a.tool.name < b.tool.name ? -1 : Number(a.tool.name > b.tool.name),
  );
  const subjects = byName.filter(({ tool }) => only?.(tool) ?? true);
  const all = [
    ...gaps,
    ...(signal?.aborted ? [stopped(subjects)] : []),
    ...subjects.flatMap((history) => gapOf(history, signal?.aborted) ?? []),
    ...byName.filter((each) => each.isCaught && !subjects.includes(each)).map(caughtHelper),
    ...(appeared.length > 0 && !only ? [unlisted(appeared)] : []),
  ];
  return {
    findings: withoutRepeats(subjects.flatMap((history) => findingsOf(history, seed, options))),
    gaps: distinctGaps(all),
    seed,
    tools: subjects.map(({ tool: { name }, calls, successes }) => ({ name, calls, successes })),
  };
}

/** Masks all that a report says. The arguments stay whole: mask them with their tool, where shown. */
export function maskReport(masker: Masker, report: CheckReport): CheckReport {
  const mask = (text: string): string => masker.text(text);
  return {
    ...report,
    findings: report.findings.map((finding) => ({
      ...finding,
      message: mask(finding.message),
      evidence: withoutOwnSecrets(finding.subject, finding.args, finding.evidence).map(mask),
      url: mask(finding.url),
    })),
    gaps: report.gaps.map((gap) => ({ ...gap, message: mask(gap.message) })),
  };
}

/** "12 tools, with 480 calls and seed 1". */
export function describeExtent({ tools, seed }: Pick<CheckReport, 'tools' | 'seed'>): string {
  const called = tools.filter(({ calls }) => calls > 0);
  const calls = called.reduce((sum, tool) => sum + tool.calls, 0);
  const total = called.length < tools.length ? `${called.length} of ` : '';
  return `${total}${count(tools.length, 'tool')}, with ${count(calls, 'call')} and seed ${seed}`;
}

function findingsOf(
  { tool, cases }: ToolHistory,
  seed: number,
  options: CheckOptions,
): CheckFinding[] {
  return CHECK_RULES.flatMap((rule) => {
    const found = cases.get(rule);
    if (!found) return [];
    const { observation, attempt, url, others } = found;
    const severity = options.rules?.[rule.id] ?? observation.severity;
    const isWaived = observation.severity === 'warning' && isAccepted(options, tool.name, rule.id);
    if (severity === 'off' || isWaived) return [];
    const args = hasKey(tool, attempt.args)
      ? withStandInKey(tool, attempt.args, `${seed} ${rule.id} ${tool.name}`)
      : attempt.args;
    const also = [...others].filter((line) => !observation.evidence.includes(line));
    return {
      rule: rule.id,
      severity,
      tool: observation.about ?? tool.name,
      message: observation.message,
      args,
      isInvalid: attempt.broken !== undefined,
      wasHeld: dependsOnHeld(attempt.record.trace),
      readLines: suspectedReads(attempt.record),
      evidence: [...observation.evidence, ...also.map((line) => `With other input: ${line}`)],
      url,
      after: [...found.after, ...(attempt.repeats ? [{ tool: tool.name, arguments: args }] : [])],
      subject: tool,
    };
  });
}

/** Several tools may lead to the same fault of another. */
function withoutRepeats(findings: CheckFinding[]): CheckFinding[] {
  const keyOf = ({ rule, tool, subject }: CheckFinding): string =>
    `${rule} ${tool} ${subject.origin}`;
  const isIndirect = ({ tool, subject }: CheckFinding): boolean => tool !== subject.name;
  const seen = new Set<string>();
  return findings.filter(
    (each) => !isIndirect(each) || (!seen.has(keyOf(each)) && seen.add(keyOf(each))),
  );
}

function gapOf(history: ToolHistory, isStopped = false): Gap | undefined {
  const { tool, calls, successes, halt, isFinished, firstFailure, isCaught } = history;
  const gap = (words: string, intended?: boolean): Gap => ({
    message: `${tool.name} ${words.replace(/\.$/, '')}.`,
    tool: tool.name,
    ...(intended && { intended }),
  });
  if (halt && !isFinished) {
    const extent = calls === 0 ? 'was skipped' : `got only ${count(calls, 'call')}`;
    return {
      ...gap(`${extent}: it ${halt.message}`, halt.kind === 'intended'),
      ...(halt.kind === 'unfinished' && { unfinished: true }),
    };
  }
  if (!isFinished) {
    return isCaught && !isStopped
      ? gap('seemed to write, so its check was cut short', true)
      : undefined;
  }
  if (successes === 0 && history.wasHeld) {
    return gap('was barely checked, because its requests were held', true);
  }
  if (successes === 0) {
    const answer =
      firstFailure?.answer === undefined
        ? ''
        : ` Its first answer was ${quote(firstFailure.answer)}.`;
    const cause =
      answer + (firstFailure?.requests.length ? ` ${firstFailure.requests.join('. ')}` : '');
    return gap(
      `never succeeded, so it was barely checked. Examples in its schema may help.${cause}`,
    );
  }
  return tool.partial
    ? gap(
        'was registered before Toolscope started, so its outputSchema and real errors are unknown until the page reloads',
      )
    : undefined;
}

function stopped(subjects: ToolHistory[]): Gap {
  const left = subjects.filter(({ isFinished, halt }) => !isFinished && !halt);
  const names = shortList(left.map(({ tool }) => tool.name));
  return {
    message: `The check was stopped${names && ` before it had finished ${names}`}.`,
    unfinished: true,
  };
}

function caughtHelper({ tool: { name } }: ToolHistory): Gap {
  const message = `${name} is marked as a read and was called for its answers, but it seemed to write. Check it too.`;
  return { message, tool: name, intended: true };
}

function unlisted(names: string[]): Gap {
  const message = `Tools that appeared only after a call were not checked: ${shortList(names.toSorted())}.`;
  return { message, intended: true };
}
