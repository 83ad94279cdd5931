import type { ReactNode } from 'react';
import { clip, count } from '../../../core/base/text.ts';
import type { Contract } from '../../../core/runs/contract/contract.ts';
import { effectLabel } from '../../../core/tools/effect.ts';
import { routeLabel } from '../../../core/tools/route.ts';
import { toneOfEffect } from '../../components/EffectBadge.tsx';
import { routeTree, type RouteNode } from './route-tree.ts';
import './MapPicture.css';

const BOX = { width: 156, height: 46 };
const STEP = { across: 180, down: 56 };
const MOST_ROUTES = 60;
const MOST_DOTS = 8;

/** An app's routes as a tree, with a dot for each tool in the colour of its effect. */
export function MapPicture({ routes, tools }: Pick<Contract, 'routes' | 'tools'>): ReactNode {
  const nodes = routeTree(routes.slice(0, MOST_ROUTES));
  const effects = new Map(tools.map((tool) => [tool.name, effectLabel(tool)]));
  const [xOf, yOf] = [
    ({ depth }: RouteNode) => depth * STEP.across + 1,
    ({ row }: RouteNode) => row * STEP.down + 1,
  ];
  const lineTo = (node: RouteNode): string =>
    `M${xOf(node.parent!) + BOX.width} ${yOf(node.parent!) + BOX.height / 2}h12V${yOf(node) + BOX.height / 2}H${xOf(node)}`;
  const titleOf = ({ route, calls }: RouteNode): string =>
    calls.length > 0 ? `after ${calls.join(', ')}` : routeLabel(route);
  return (
    <figure className="map-picture">
      <div role="region" aria-label="Map" tabIndex={0}>
        <svg
          role="img"
          aria-label={nodes
            .map(({ route }) => `${routeLabel(route)} has ${count(route.tools.length, 'tool')}`)
            .join('. ')}
          width={Math.max(0, ...nodes.map(xOf)) + BOX.width + 1}
          height={Math.max(0, ...nodes.map(yOf)) + BOX.height + 1}
        >
          {nodes.map(
            (node, index) =>
              node.parent && (
                <path key={index} d={lineTo(node)} data-calls={node.calls.length > 0} />
              ),
          )}
          {nodes.map((node, index) => (
            <g key={index} transform={`translate(${xOf(node)} ${yOf(node)})`}>
              <title>{`${routeLabel(node.route)}: ${node.route.tools.join(', ')}`}</title>
              <rect {...BOX} rx={5} />
              <text className="map-title" x={9} y={18}>
                {clip(titleOf(node), 19)}
              </text>
              {node.route.tools.slice(0, MOST_DOTS).map((name, at) => (
                <circle
                  key={name}
                  cx={13 + at * 11}
                  cy={32}
                  r={4}
                  data-tone={toneOfEffect(effects.get(name) ?? 'unknown')}
                />
              ))}
              <text x={BOX.width - 8} y={36} textAnchor="end">
                {count(node.route.tools.length, 'tool')}
              </text>
            </g>
          ))}
        </svg>
      </div>
      <figcaption className="quiet">
        {(['read', 'write', 'irreversible', 'undeclared'] as const).map((effect) => (
          <span key={effect} data-tone={toneOfEffect(effect)}>
            {effect}
          </span>
        ))}
        A route follows the one whose path it goes on from. A solid line is a call.
        {routes.length > MOST_ROUTES &&
          ` Only ${MOST_ROUTES} of ${routes.length} routes are drawn.`}
      </figcaption>
    </figure>
  );
}
