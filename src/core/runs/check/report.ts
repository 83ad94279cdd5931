import { groupBy } from '../../base/group-by.ts';
import { hasKey } from '../../calls/conventions.ts';
import type { JsonObject } from '../../base/json/value.ts';
import type { Finding } from '../report/finding.ts';
import { quote, shortList } from '../../secrets/quote.ts';
import type { Masker } from '../../secrets/masker.ts';
import { distinctGaps, type Gap } from '../../tools/gaps.ts';
import { declaredEffect } from '../../tools/effect.ts';
import type { HeldAnswer } from '../../tools/guarding.ts';
import type { Tool } from '../../tools/tool.ts';
import { headingOf } from '../../calls/error-text.ts';
import { suspectedReads } from '../../calls/trace/findings.ts';
import { dependsOnHeld } from '../../calls/trace/writes.ts';
import { clip, count } from '../../base/text.ts';
import { CHECK_RULES } from './all-rules.ts';
import type { EarlierCall } from './checked-page.ts';
import { CHECK_LIMITS, isAccepted, type CheckOptions } from './options.ts';
import { withoutOwnSecrets, withoutResultSecrets } from './own-secrets.ts';
import type { CheckRuleId } from './rule-ids.ts';
import { throws } from './rules/failures.ts';
import { effectUndeclared } from './rules/sequences.ts';
import { withStandInKey } from './seeds.ts';
import type { Case, ToolHistory } from './tool-history.ts';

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
  /** The arguments that come from the results of those calls. */
  references: JsonObject;
  /** Its call was rehearsed, and its requests were answered with this if that was on purpose. */
  rehearsal?: { answer?: HeldAnswer };
  /** The same for each tool that has the fault from the same line of code. */
  cause?: string;
  subject: Tool;
}

export interface CheckedTool {
  name: string;
  /** Without the calls that were made only to see what another tool changed. */
  calls: number;
  /** The calls with valid input that succeeded. */
  successes: number;
  /** It was not approved, so it was only rehearsed. */
  rehearsed?: true;
  /** What it was seen to do. */
  seen?: string[];
}

export interface CheckReport {
  findings: CheckFinding[];
  gaps: Gap[];
  seed: number;
  tools: CheckedTool[];
}

/** An answer is masked before its last cut. */
const LONGEST_ANSWER = { kept: 2000, shown: 300 };
const MOST_REQUESTS = 10;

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
    tools: subjects.map(({ tool: { name }, calls, successes, isRehearsed, seen: { lines } }) => ({
      name,
      calls,
      successes,
      ...(isRehearsed && { rehearsed: true }),
      ...(lines.length > 0 && { seen: lines }),
    })),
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
      answer: finding.answer && clip(mask(finding.answer), LONGEST_ANSWER.shown),
      requests: masker.value(finding.requests),
      url: mask(finding.url),
    })),
    tools: masker.value(report.tools),
    gaps: report.gaps.map((gap) => ({ ...gap, message: mask(gap.message) })),
  };
}

/** "12 tools, with 480 calls and seed 1". */
export function describeExtent({ tools, seed }: Pick<CheckReport, 'tools' | 'seed'>): string {
  const called = tools.filter(({ calls }) => calls > 0);
  const calls = called.reduce((sum, tool) => sum + tool.calls, 0);
  const rehearsed = called.filter((tool) => tool.rehearsed).length;
  const total = called.length < tools.length ? `${called.length} of ` : '';
  return `${total}${count(tools.length, 'tool')}${rehearsed > 0 ? ` (${rehearsed} rehearsed)` : ''}, with ${count(calls, 'call')} and seed ${seed}`;
}

/** What an undeclared tool was seen to do. A form has nowhere to declare it. */
function undeclaredCase({ tool, seen, firstCall, successes }: ToolHistory): Case | undefined {
  const isKnown = firstCall && (successes > 0 || seen.lines.length > 0);
  if (!isKnown || declaredEffect(tool) || tool.partial || tool.form) return undefined;
  return { ...firstCall, observation: seen.advice(tool), others: new Set() };
}

function findingsOf(history: ToolHistory, seed: number, options: CheckOptions): CheckFinding[] {
  const { tool, cases } = history;
  return CHECK_RULES.flatMap((rule) => {
    const found = rule === effectUndeclared ? undeclaredCase(history) : cases.get(rule);
    if (!found) return [];
    const { observation, attempt, way, others } = found;
    const { result, error, trace, rehearsed } = attempt.record;
    const severity = options.rules?.[rule.id] ?? observation.severity;
    const isWaived = observation.severity !== 'error' && isAccepted(options, tool.name, rule.id);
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
      readLines: rehearsed ? [] : suspectedReads(attempt.record),
      evidence: [
        ...observation.evidence,
        ...also.map((line) => `${attempt.fault ? 'Also' : 'With other input'}: ${line}`),
      ],
      answer: withoutResultSecrets(
        tool,
        attempt.args,
        result ?? (error && headingOf(error)),
        LONGEST_ANSWER.kept,
      ),
      requests: trace?.requests
        ?.slice(0, MOST_REQUESTS)
        .map((each) => ({ ...each, durationMs: undefined })),
      url: way.url,
      references: way.references,
      rehearsal: rehearsed ? { answer: attempt.fault } : undefined,
      cause: observation.cause ?? (observation.about && `${observation.about} ${tool.origin}`),
      after: [
        ...way.entering,
        ...way.after,
        ...(attempt.repeats ? [{ tool: tool.name, arguments: args }] : []),
      ],
      subject: tool,
    };
  });
}

/** One cause is one finding, which names the other tools that have it. */
function withoutRepeats(findings: CheckFinding[]): CheckFinding[] {
  const alike = groupBy(findings, (each) =>
    each.cause
      ? `${each.rule} ${each.severity} ${each.message.replace(each.subject.name, '')} ${each.cause}`
      : each,
  );
  return Array.from(alike.values(), ([first, ...rest]) => {
    const others = new Set(rest.map(({ tool }) => tool));
    others.delete(first!.tool);
    return others.size > 0 ? { ...first!, alsoIn: [...others] } : first!;
  });
}

function gapOf(history: ToolHistory, isStopped = false): Gap | undefined {
  const { tool, calls, successes, halt, isFinished, firstFailure, isCaught, traffic } = history;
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
  const { asked, turnedAway, limited } = traffic;
  if (limited > asked / 5)
    return gap(
      `was rate-limited, so it was barely checked: ${limited} of ${count(asked, 'call')} got status 429`,
    );
  if (successes > 0 && turnedAway > 0.8 * asked) {
    return gap(
      `was barely checked: its server turned away ${turnedAway} of ${count(asked, 'call')}, or did not answer`,
    );
  }
  if (successes === 0 && history.wasHeld) {
    return gap('was barely checked, because its requests were held', true);
  }
  if (successes === 0) {
    if (history.cases.get(throws)?.observation.severity === 'error') return undefined;
    const answer =
      firstFailure?.answer === undefined
        ? ''
        : ` Its first answer was ${quote(firstFailure.answer)}.`;
    const cause =
      answer + (firstFailure?.requests.length ? ` ${firstFailure.requests.join('. ')}` : '');
    return gap(
      `never succeeded, so it was barely checked. Examples in its schema may help.${cause}`,
      // It may need what only a real write makes.
      history.isRehearsed,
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
