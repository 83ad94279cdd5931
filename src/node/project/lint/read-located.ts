import type { RouteReading } from '../../../core/runs/lint/audit-app.ts';
import type { Grading } from '../../../core/runs/lint/rule.ts';
import type { App } from '../../../core/runs/map/app.ts';
import { readRoute, readRoutes } from '../../../core/runs/map/visit.ts';
import type { Route } from '../../../core/tools/route.ts';
import type { FilePlace, Registration } from '../../../core/tools/source-place.ts';
import { bareLoadOf } from '../../bare-load.ts';
import type { SessionTab } from '../../open-app.ts';
import { registrationOf } from '../../reports/lint-result.ts';

/** Reads each route, and finds its tools in the project's source while its page is still open. */
export function readLocated(
  app: App<SessionTab>,
  routes: readonly Route[],
  grading: Grading,
): Promise<RouteReading[]> {
  const places = new Map<string, FilePlace | undefined>();
  const keyOf = ({ name, registeredAt }: Registration): string => `${name} ${registeredAt}`;
  return readRoutes(app, routes, async (tab, route, steps) => {
    const reading = await readRoute(tab, route, steps);
    const { frames } = reading.snapshot;
    const registrations = frames.flatMap(({ tools, refusals }) => [...tools, ...refusals]);
    await Promise.all(
      registrations
        .filter((each) => !places.has(keyOf(each)))
        .map(async (each) => places.set(keyOf(each), await tab.session.locate(each))),
    );
    // A tool that a call brought is not there after a load alone.
    const bareLoad = route.after?.length ? undefined : await bareLoadOf(tab.session, grading);
    return {
      ...reading,
      snapshot: { ...reading.snapshot, bareLoad },
      locate(finding) {
        const registration = registrationOf(finding, frames);
        return registration && places.get(keyOf(registration));
      },
    };
  });
}
