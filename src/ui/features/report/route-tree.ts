import type { ContractRoute } from '../../../core/runs/contract/contract.ts';

export interface RouteNode {
  route: ContractRoute;
  parent?: RouteNode;
  /** The calls that lead here from the parent. */
  calls: string[];
  depth: number;
  row: number;
}

/** Puts each route below the one whose path or calls it goes on from, in the order in which to draw them. */
export function routeTree(routes: readonly ContractRoute[]): RouteNode[] {
  const stepsOf = ({ path, after = [] }: ContractRoute): string[] => [
    ...path.split(/[/?#]+/).filter(Boolean),
    ...after.map(({ tool }) => `call ${tool}`),
  ];
  const parentOf = (route: ContractRoute): ContractRoute | undefined => {
    const own = stepsOf(route);
    return routes
      .filter(
        (other) =>
          stepsOf(other).length < own.length &&
          stepsOf(other).every((step, at) => step === own[at]),
      )
      .sort((a, b) => stepsOf(b).length - stepsOf(a).length)[0];
  };
  const parents = new Map(routes.map((route) => [route, parentOf(route)]));
  const nodes: RouteNode[] = [];
  let rows = 0;
  const place = (parent?: RouteNode): void => {
    const children = routes.filter((route) => parents.get(route) === parent?.route);
    for (const route of children) {
      const calls = (route.after ?? []).slice(parent?.route.after?.length).map(({ tool }) => tool);
      const node = { route, parent, calls, depth: parent ? parent.depth + 1 : 0, row: rows };
      nodes.push(node);
      place(node);
    }
    if (children.length === 0) rows++;
  };
  place();
  return nodes;
}
