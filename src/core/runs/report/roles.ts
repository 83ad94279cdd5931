import { groupBy } from '../../base/group-by.ts';
import type { Gap } from '../../tools/gaps.ts';
import type { Finding } from './finding.ts';

/** What a run found as one role, or with no role if the config has none. */
export interface RoleOutcome<F extends Finding> {
  role?: string;
  findings: F[];
  gaps: Gap[];
}

/** What several roles share is reported once. */
export function acrossRoles<F extends Finding>(
  outcomes: readonly RoleOutcome<F>[],
): { findings: F[]; gaps: Gap[] } {
  if (outcomes[0]!.role === undefined)
    return { findings: outcomes[0]!.findings, gaps: outcomes[0]!.gaps };
  const rolesOf = (alike: { role?: string }[]): string[] => [
    ...new Set(alike.map(({ role }) => role!)),
  ];
  const findings = outcomes.flatMap(({ role, findings: own }) =>
    own.map((finding) => ({ ...finding, role })),
  );
  const gaps = outcomes.flatMap(({ role, gaps: own }) => own.map((gap) => ({ gap, role })));
  const keyOf = ({ rule, severity, tool, path, message }: F): string =>
    JSON.stringify([rule, severity, tool, path, message]);
  return {
    findings: Array.from(groupBy(findings, keyOf).values(), (alike) => {
      const [roles, routes] = [
        rolesOf(alike),
        [...new Set(alike.flatMap((each) => each.routes ?? []))],
      ];
      return {
        ...alike[0]!,
        ...(roles.length > 1 && { roles }),
        ...(routes.length > 0 && { routes }),
      };
    }),
    gaps: Array.from(
      groupBy(gaps, ({ gap }) => gap.message),
      ([message, alike]) => ({
        ...alike[0]!.gap,
        message: `As ${rolesOf(alike).join(', ')}: ${message}`,
      }),
    ),
  };
}
