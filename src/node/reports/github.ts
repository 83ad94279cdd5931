import { relative, resolve, sep } from 'node:path';
import { plain, plainLine } from '../../core/base/plain.ts';
import type { Finding } from '../../core/runs/report/finding.ts';
import { describeRoles, describeRoutes, detailsOf } from '../../core/runs/report/report.ts';
import type { Report, TargetReport } from '../../core/runs/report/report.ts';
import { worstFirst } from '../../core/runs/report/summary.ts';
import { placesIn } from './finding-place.ts';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice' };

/** Workflow commands, which GitHub Actions shows at the source lines. They need no token. */
export async function toAnnotations({ targets }: Report): Promise<string[]> {
  return (await Promise.all(targets.map(annotationsOf))).flat();
}

async function annotationsOf(target: TargetReport): Promise<string[]> {
  const { findings, gaps, failure, kind, routeCount } = target;
  const places = await placesIn(target);
  const ofFinding = (finding: Finding): string => {
    const { severity, rule, tool, message, routes } = finding;
    const { file, line, column: col } = places.of(finding);
    const where = [routes && describeRoutes(routes, routeCount), describeRoles(finding)];
    const lines = [message, ...detailsOf(finding), where.filter(Boolean).join(', ')];
    const title = tool ? `${rule}: ${tool}` : rule;
    const text = lines.filter(Boolean).map(plainLine).join('\n');
    return command(COMMANDS[severity], { file: fromRepository(file), line, col, title }, text);
  };
  return [
    ...(failure === undefined ? [] : [command('error', { title: 'Toolscope' }, failure)]),
    // GitHub shows only the first few of each severity.
    ...worstFirst(findings).map(ofFinding),
    ...(kind ? gaps : []).map(({ message, unfinished, intended }) =>
      command(
        unfinished ? 'error' : intended ? 'notice' : 'warning',
        { title: 'Not checked' },
        message,
      ),
    ),
  ];
}

/** The command may run in a folder below the repository's root. */
function fromRepository(file: string): string {
  return relative(process.env.GITHUB_WORKSPACE ?? '.', resolve(file))
    .split(sep)
    .join('/');
}

function command(
  name: string,
  properties: Record<string, string | number | undefined>,
  text: string,
): string {
  const given = Object.entries(properties).flatMap(([key, value]) =>
    value === undefined
      ? []
      : `${key}=${plainLine(String(value)).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  return `::${name} ${given.join(',')}::${plain(text).replace(/[%\n]/g, encodeURIComponent)}`;
}
