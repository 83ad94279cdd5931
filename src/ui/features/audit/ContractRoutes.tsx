import type { ReactNode } from 'react';
import { namesOf, routeToCompare } from '../../../core/runs/contract/contract.ts';
import { listTools, type Frame } from '../../../core/tools/host.ts';
import { routeKey, routeLabel } from '../../../core/tools/route.ts';
import type { RoutePart } from '../../../core/tools/tools-file.ts';
import { count } from '../../../core/base/text.ts';

interface ContractRoutesProps {
  routes: readonly RoutePart[];
  frames: readonly Frame[];
}

/** The routes that a contract has, and the one that the page is compared with. */
export function ContractRoutes({ routes, frames }: ContractRoutesProps): ReactNode {
  const url = frames[0]?.url ?? '';
  const current = URL.canParse(url) ? routeToCompare(routes, url, listTools(frames)) : undefined;
  return (
    <details className="audit-routes">
      <summary className="truncate">
        {count(routes.length, 'route')}.{' '}
        {current ? (
          <>
            This page is <span className="code">{routeLabel(current)}</span>
          </>
        ) : (
          'Save adds this page.'
        )}
      </summary>
      <section aria-label="Routes of the contract" tabIndex={0}>
        <ul>
          {routes.map((route) => (
            <li key={routeKey(route)} aria-current={route === current ? 'page' : undefined}>
              <span className="code grow">{routeLabel(route)}</span>
              <span className="quiet" title={namesOf(route.tools).join(', ')}>
                {count(namesOf(route.tools).length, 'tool')}
              </span>
            </li>
          ))}
        </ul>
      </section>
    </details>
  );
}
