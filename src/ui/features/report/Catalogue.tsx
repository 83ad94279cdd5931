import { useState, type ReactNode } from 'react';
import { count } from '../../../core/base/text.ts';
import type { Overview } from '../../../core/runs/export/full-report.ts';
import { effectLabel } from '../../../core/tools/effect.ts';
import type { ManifestTool } from '../../../core/tools/manifest.ts';
import { routeKey, routeLabel } from '../../../core/tools/route.ts';
import { Disclosure } from '../../components/Disclosure.tsx';
import { EffectBadge } from '../../components/EffectBadge.tsx';
import { Paged } from '../../components/Paged.tsx';
import { JsonTree } from '../result/JsonTree.tsx';

interface Row {
  /** Set on the first row of a route. */
  heading?: string;
  tool: ManifestTool;
  roles: string[];
}

type App = NonNullable<Overview['app']>;

/** Every tool under its route. Those that all routes have come first, and only once. */
function rowsOf({ tools, routes = [], roles = {} }: App, role: string, query: string): Row[] {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const shown = roles[role]?.routes ?? routes;
  const offers = Object.entries(roles).map(([name, own]) => ({
    name,
    anywhere: new Set(own.tools),
    byRoute: new Map(own.routes.map((route) => [routeKey(route), new Set(route.tools)])),
  }));
  const sets = shown.map((route) => new Set(route.tools));
  const shared = new Set(
    sets.length > 1 ? shown[0]!.tools.filter((name) => sets.every((set) => set.has(name))) : [],
  );
  const groups = [
    {
      heading: 'On every route',
      key: undefined,
      tools: Array.from(shared, (name) => byName.get(name)!),
    },
    ...shown.map((route) => ({
      heading: routeLabel(route),
      key: routeKey(route),
      tools: route.tools
        .filter((name) => !shared.has(name))
        .map((name) => route.variants?.find((each) => each.name === name) ?? byName.get(name)!),
    })),
    ...(routes.length === 0 ? [{ heading: undefined, key: undefined, tools }] : []),
  ];
  return groups.flatMap(({ heading, key, tools: own }) =>
    own
      .filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(query))
      .map((tool, index) => ({
        heading: index === 0 ? heading : undefined,
        tool,
        roles: offers
          .filter(({ anywhere, byRoute }) => (key ? byRoute.get(key) : anywhere)?.has(tool.name))
          .map(({ name }) => name),
      })),
  );
}

export function Catalogue({ app }: { app: App }): ReactNode {
  const [role, setRole] = useState('');
  const [query, setQuery] = useState('');
  const rows = rowsOf(app, role, query.toLowerCase());
  return (
    <>
      <div className="toolbar">
        <input
          type="search"
          className="grow"
          aria-label="Filter the tools"
          placeholder={`Filter ${count(app.tools.length, 'tool')}`}
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
        {app.roles && (
          <select aria-label="Role" value={role} onChange={({ target }) => setRole(target.value)}>
            <option value="">Every role</option>
            {Object.keys(app.roles).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
      </div>
      {rows.length === 0 && <p className="quiet padded">No tools.</p>}
      <Paged items={rows}>
        {({ heading, tool, roles }, index) => (
          <div key={`${index} ${tool.name}`}>
            {heading && <h3 className="report-heading wraps">{heading}</h3>}
            <Disclosure
              summary={
                <span className="grow">
                  <strong className="code">{tool.name}</strong>{' '}
                  <EffectBadge effect={effectLabel(tool)} />{' '}
                  <span className="quiet">{roles.join(', ')}</span>
                  <span className="report-description">{tool.description}</span>
                </span>
              }
            >
              <JsonTree
                compact
                label={`Input schema of ${tool.name}`}
                text={JSON.stringify(tool.inputSchema ?? {})}
              />
            </Disclosure>
          </div>
        )}
      </Paged>
    </>
  );
}
