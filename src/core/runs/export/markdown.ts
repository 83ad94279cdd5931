import { count } from '../../base/text.ts';
import { distinctGaps } from '../../tools/gaps.ts';
import { placeText } from '../../tools/source-place.ts';
import { scoreText, summaryOf as summaryOfCases } from '../evals/report/report.ts';
import { columnName } from '../evals/report/table.ts';
import type { Finding } from '../report/finding.ts';
import { describeRoles, describeRoutes, failuresIn } from '../report/report.ts';
import { findingsIn, gapsIn, rulesAtWork } from '../report/report.ts';
import { worstFirst } from '../report/summary.ts';
import { summaryOf } from '../report/text.ts';
import { CHANGE_KINDS, describeChanges } from './contract-changes.ts';
import type { ChangeNote, ContractChanges, Rewording, ToolChange } from './contract-changes.ts';
import type { FullReport } from './full-report.ts';
import { code, escaped } from './markdown-text.ts';

/** GitHub drops a job summary of more than 1 MiB, so no list may be longer than this, in characters. */
const LONGEST_LIST = 40_000;

/** For a pull request or a job summary. */
export function toMarkdown(report: FullReport): string {
  const { command, verdict, steps = [], changes, evals = [], writes } = report;
  const findings = worstFirst(findingsIn(report));
  const notes = findings.filter(({ severity }) => severity === 'info');
  const blocks = [
    `# Toolscope ${command}: ${verdict === 'pass' ? 'passed' : 'failed'}`,
    escaped(summaryOf(report)),
    ...failuresIn(report).map((failure) => `**Error:** ${escaped(failure)}`),
    listOf(steps, (step) => `**${step.name}: ${step.verdict}.** ${escaped(step.summary)}`),
    ...section(
      'What to fix',
      listOf(findings.slice(0, findings.length - notes.length), findingText),
    ),
    ...(changes ? changeBlocks(changes) : []),
    ...section(
      'Evals',
      listOf(
        evals.flatMap(({ columns, ...table }) => columns.map((column) => ({ table, column }))),
        ({ table: { file, role }, column }) =>
          [
            `${code(file)}${role ? ` as ${escaped(role)}` : ''}, ${escaped(columnName(column))}: ${summaryOfCases(column.results)}`,
            listOf(column.results, (result) => `${escaped(result.name)}: ${scoreText(result)}`),
          ].join('\n'),
      ),
    ),
    ...section(
      'Real writes',
      listOf(writes, ({ tool, args }) => `${code(tool)} ${code(JSON.stringify(args), 300)}`),
    ),
    ...section(
      'Not checked',
      listOf(distinctGaps(gapsIn(report)), ({ message }) => escaped(message)),
    ),
    ...folded(count(notes.length, 'note'), listOf(notes, findingText)),
    ...folded(
      'How to fix',
      listOf(rulesAtWork(report), ({ id, fix }) => `${code(id)}: ${fix}`),
    ),
  ];
  return blocks.filter(Boolean).join('\n\n');
}

function section(title: string, body: string): string[] {
  return body ? [`## ${title}`, body] : [];
}

function folded(title: string, body: string): string[] {
  return body ? [`<details><summary>${title}</summary>`, body, '</details>'] : [];
}

function listOf<T>(items: readonly T[], textOf: (item: T) => string): string {
  let list = '';
  for (const [index, item] of items.entries()) {
    const entry = `- ${textOf(item).trimEnd().replaceAll('\n', '\n  ')}\n`;
    if (index > 0 && list.length + entry.length > LONGEST_LIST)
      return `${list}- And ${items.length - index} more, which the HTML report has.`;
    list += entry;
  }
  return list.trimEnd();
}

function findingText(finding: Finding): string {
  const { severity, rule, tool, message, location, routes, evidence = [], alsoIn } = finding;
  const { args, answer, repeat } = finding;
  const where = [routes && describeRoutes(routes), describeRoles(finding)]
    .filter(Boolean)
    .join(', ');
  const details = [
    ...evidence.map(escaped),
    alsoIn && `Also in: ${escaped(alsoIn.join(', '))}`,
    args && `Input: ${code(JSON.stringify(args), 300)}`,
    answer && `Answer: ${code(answer)}`,
    location && `Source: ${code(placeText(location))}`,
    repeat && `Repeat: ${code(repeat, LONGEST_LIST)}`,
  ];
  const head = `**${severity}** ${code(rule)}${tool ? ` in ${code(tool)}` : ''}: ${escaped(message)}`;
  return `${head}${where && ` (${escaped(where)})`}\n${listOf(details.filter(Boolean), String)}`;
}

function changeBlocks(changes: ContractChanges): string[] {
  const { against, tools, others, gaps } = changes;
  const ofKind = (title: string, kind: ToolChange['kind']): string[] => {
    const list = listOf(
      tools.filter((tool) => tool.kind === kind),
      toolText,
    );
    return list ? [`### ${title}`, list] : [];
  };
  return [
    `## Changes from ${code(against)}`,
    describeChanges(changes),
    listOf(
      [...others.map(noteText), ...gaps.map(({ message }) => `Not compared: ${escaped(message)}`)],
      String,
    ),
    ...ofKind('Removed', 'removed'),
    ...ofKind('Changed', 'changed'),
    ...ofKind('Added', 'added'),
  ];
}

function toolText({ name, effect, notes, rewordings }: ToolChange): string {
  const lines = [...notes.map(noteText), ...rewordings.map(rewordingText)];
  return `${code(name)} (${effect})\n${listOf(lines, String)}`;
}

function noteText({ kind, message }: ChangeNote): string {
  return `${kind === 'harmless' ? '' : `**${CHANGE_KINDS[kind]}:** `}${escaped(message)}`;
}

/** Tags, since `~~` and `**` do not work beside punctuation. */
function rewordingText({ parameter, parts }: Rewording): string {
  const words = parts.map(({ text, change }) => {
    const tag = change && { added: 'ins', removed: 'del' }[change];
    return tag ? `<${tag}>${escaped(text)}</${tag}>` : escaped(text);
  });
  return `Description${parameter ? ` of ${code(parameter)}` : ''}: ${words.join('')}`;
}
