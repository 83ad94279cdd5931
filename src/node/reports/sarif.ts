import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../../package.json';
import type { Finding } from '../../core/runs/report/finding.ts';
import {
  describeRoutes,
  detailsOf,
  type Report,
  type TargetReport,
} from '../../core/runs/report/report.ts';
import { verdictOf } from '../../core/runs/report/verdict.ts';
import { placesIn, type Places } from './finding-place.ts';

const LEVELS = { error: 'error', warning: 'warning', info: 'note', off: 'none' };

export async function toSarif({ targets, rules }: Report): Promise<string> {
  const run = {
    tool: { driver: { name: 'Toolscope', version, rules: rules.map(describe) } },
    invocations: [
      {
        executionSuccessful: targets.every(
          ({ failure, gaps }) => verdictOf({ failure, gaps }) === 'pass',
        ),
        toolExecutionNotifications: targets.flatMap(notificationsOf),
      },
    ],
    results: (await Promise.all(targets.map((target) => resultsOf(target, rules)))).flat(),
  };
  const $schema = 'https://json.schemastore.org/sarif-2.1.0.json';
  return JSON.stringify({ $schema, version: '2.1.0', runs: [run] }, null, 2);
}

function describe({ level, ...rule }: Report['rules'][number]): object {
  return {
    id: rule.id,
    shortDescription: { text: rule.finds.split(/(?<=\.) /)[0] },
    fullDescription: { text: `${rule.finds} ${rule.why}` },
    help: { text: rule.fix, markdown: rule.fix },
    defaultConfiguration: { enabled: level !== 'off', level: LEVELS[level] },
  };
}

/** SARIF has notifications for what a run could not do. */
function notificationsOf({ spec, kind, failure, gaps }: TargetReport): object[] {
  const locations = [{ physicalLocation: { artifactLocation: { uri: uriOf(spec) } } }];
  const notify = (level: string, text: string): object => ({
    level,
    message: say(text),
    locations,
  });
  return [
    ...(failure === undefined ? [] : [notify('error', failure)]),
    // The only gap of a target that was not opened is its failure.
    ...(kind
      ? gaps.map(({ message, unfinished }) => notify(unfinished ? 'error' : 'warning', message))
      : []),
  ];
}

async function resultsOf(target: TargetReport, rules: Report['rules']): Promise<object[]> {
  const { spec, findings, routeCount } = target;
  const places = await placesIn(target);
  const textOf = ({ tool, message, routes }: Finding): string =>
    [
      tool && `${tool}:`,
      message,
      routes && `(${describeRoutes(routes, routeCount)})`,
      places.isStandIn && `(on ${uriOf(spec)})`,
    ]
      .filter(Boolean)
      .join(' ');
  return findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    message: say([textOf(finding), ...detailsOf(finding)].join('\n')),
    locations: [
      {
        // Code scanning services refuse a result without a line.
        physicalLocation: inSource(places.of(finding)),
        logicalLocations: logicalLocationsOf(finding),
      },
    ],
  }));
}

function inSource({ file, line, column }: ReturnType<Places['of']>): object {
  const region = { startLine: line, startColumn: column };
  return { artifactLocation: { uri: uriOf(file) }, region };
}

function logicalLocationsOf({ tool, path }: Finding): object[] | undefined {
  if (path && !path.startsWith('/')) return [{ kind: 'element', fullyQualifiedName: path }];
  return tool
    ? [{ kind: 'function', name: tool, fullyQualifiedName: tool + (path ?? '') }]
    : undefined;
}

/** SARIF viewers make a link of `[text](url)`, and a page's text must stay text. */
function say(text: string): { text: string } {
  return { text: text.replaceAll('](', '] (') };
}

/** Relative for a file of the project, so that code scanning finds it in the repository. */
function uriOf(spec: string): string {
  if (spec.includes('://') && URL.canParse(spec)) {
    const { protocol, host, pathname, search } = new URL(spec);
    return `${protocol}//${host}${(pathname + search).replace(/[[\]^`{|}\\]|%(?![\da-f]{2})/gi, encodeURIComponent)}`;
  }
  const path = relative('.', spec === '-' ? 'stdin' : spec);
  if (path.startsWith('..') || isAbsolute(path)) return pathToFileURL(spec).href;
  return path.split(sep).map(encodeURIComponent).join('/');
}
