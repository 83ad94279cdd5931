import { groupBy } from '../../base/group-by.ts';
import { plainLine } from '../../base/plain.ts';
import type { Gap } from '../../tools/gaps.ts';
import type { Finding } from './finding.ts';
import { junitXml } from './junit-xml.ts';
import { linesOf, type Report, type TargetReport } from './report.ts';

interface TestCase {
  '@name': string;
  failure?: object;
  error?: object;
  skipped?: object;
  'system-out'?: string;
}

const WHOLE = '(the page)';

/** One suite for each target. */
export function toJunit({ targets }: Report): string {
  const suites = targets.map((target) => ({ name: target.spec, cases: casesOf(target) }));
  const countsOf = (name: string, cases: TestCase[]): object => {
    const having = (part: keyof TestCase): number => cases.filter((each) => each[part]).length;
    return {
      '@name': name,
      '@tests': cases.length,
      '@failures': having('failure'),
      '@errors': having('error'),
      '@skipped': having('skipped'),
    };
  };
  return junitXml(
    countsOf(
      suites.map(({ name }) => name).join(', '),
      suites.flatMap(({ cases }) => cases),
    ),
    suites.map(({ name, cases }) => ({
      ...countsOf(name, cases),
      testcase: cases.map((each) => ({ ...each, '@classname': name })),
    })),
  );
}

/**
 * One test for each tool, which fails on an error. A gap of no one tool, such as a route that did
 * not load, is a test of its own. It is an `error` unless it was chosen, since CI shows `skipped` as green.
 */
function casesOf({ findings, gaps, toolNames }: TargetReport): TestCase[] {
  const findingsOf = groupBy(
    findings.flatMap((finding) => [
      finding,
      ...(finding.alsoIn?.map((tool) => ({ ...finding, tool })) ?? []),
    ]),
    ({ tool = WHOLE }) => tool,
  );
  const names = new Set([...toolNames, ...findingsOf.keys()]);
  const gapsOf = groupBy(gaps, ({ tool }) => (names.has(tool!) ? tool : undefined));
  return [
    ...[...names].map((name) => toolCase(name, findingsOf.get(name), gapsOf.get(name))),
    ...(gapsOf.get(undefined) ?? []).map(({ message, intended }) => ({
      '@name': message,
      [intended ? 'skipped' : 'error']: { '@message': message },
    })),
  ];
}

function toolCase(name: string, findings: Finding[] = [], gaps: Gap[] = []): TestCase {
  const describe = (finding: Finding): string => linesOf(finding).map(plainLine).join('\n');
  const errors = findings.filter(({ severity }) => severity === 'error');
  const others = findings.filter(({ severity }) => severity !== 'error');
  const [first] = errors;
  const broke = gaps.find(({ unfinished }) => unfinished);
  const remarks = [...others.map(describe), ...gaps.map(({ message }) => message)];
  return {
    '@name': name,
    failure: first && {
      '@message': first.message,
      '@type': first.rule,
      '#text': errors.map(describe).join('\n\n'),
    },
    error: !first && broke ? { '@message': broke.message } : undefined,
    skipped: !first && !broke && gaps[0] ? { '@message': gaps[0].message } : undefined,
    'system-out': remarks.join('\n\n') || undefined,
  };
}
