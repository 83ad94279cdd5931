import { junitXml } from '../../core/runs/junit.ts';
import { placeText } from '../../core/tools/source-place.ts';
import { detailsOf } from './check-text.ts';
import type { CheckFinding, CheckGap, CheckResult } from '../types.ts';

interface TestCase {
  '@name': string;
  failure?: object;
  error?: object;
  skipped?: object;
  'system-out'?: string;
}

/**
 * One test for each tool, which fails on an error. A gap of no one tool, such as a route that did
 * not load, is a test of its own. It is an `error` unless it was chosen, since CI shows `skipped` as green.
 */
export function toJunit({ findings, gaps, tools }: CheckResult, suite: string): string {
  const names = new Set(tools.map(({ name }) => name));
  const cases: TestCase[] = [
    ...[...names].map((name) =>
      toolCase(
        name,
        findings.filter(({ tool }) => tool === name),
        gaps.filter(({ tool }) => tool === name),
      ),
    ),
    ...gaps
      .filter(({ tool }) => tool === undefined || !names.has(tool))
      .map(({ message, intended }) => ({
        '@name': message,
        [intended ? 'skipped' : 'error']: { '@message': message },
      })),
  ];
  const countOf = (part: keyof TestCase): number => cases.filter((each) => each[part]).length;
  const counts = {
    '@name': suite,
    '@tests': cases.length,
    '@failures': countOf('failure'),
    '@errors': countOf('error'),
    '@skipped': countOf('skipped'),
  };
  const testcase = cases.map((each) => ({ ...each, '@classname': suite }));
  return junitXml(counts, [{ ...counts, testcase }]);
}

function toolCase(name: string, findings: CheckFinding[], gaps: CheckGap[]): TestCase {
  const errors = findings.filter(({ severity }) => severity === 'error');
  const others = findings.filter((finding) => !errors.includes(finding));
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

function describe(finding: CheckFinding): string {
  const { severity, rule, message, location } = finding;
  const place = location ? [`Source: ${placeText(location)}`] : [];
  return [`${severity} ${rule}: ${message}`, ...detailsOf(finding), ...place].join('\n');
}
