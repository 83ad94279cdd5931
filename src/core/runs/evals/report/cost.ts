import type { Usage } from '../../../agent/model.ts';
import { count, duration } from '../../../base/text.ts';
import type { Verdict } from './report.ts';

export const COST_NOTE = 'Tokens and the model’s time are the mean of one run.';

export type Cost = Pick<Verdict, 'usage' | 'modelMs'>;

/** A part is absent if none of the costs has it. */
export function totalCost(costs: readonly Cost[]): Cost {
  const usages = costs.flatMap(({ usage }) => usage ?? []);
  const times = costs.flatMap(({ modelMs }) => modelMs ?? []);
  const tokens = (key: keyof Usage): number => usages.reduce((sum, each) => sum + each[key], 0);
  return {
    usage: usages.length > 0 ? { input: tokens('input'), output: tokens('output') } : undefined,
    modelMs: times.length > 0 ? Math.round(times.reduce((sum, ms) => sum + ms)) : undefined,
  };
}

/** "1,230 tokens, 2.1 s": the mean of the runs that have each figure. */
export function meanCostText(costs: readonly Cost[]): string {
  const { usage, modelMs } = totalCost(costs);
  const runsWith = (key: keyof Cost): number =>
    costs.filter((cost) => cost[key] !== undefined).length;
  return [
    usage && count(Math.round((usage.input + usage.output) / runsWith('usage')), 'token'),
    modelMs !== undefined && duration(modelMs / runsWith('modelMs')),
  ]
    .filter(Boolean)
    .join(', ');
}

/** "12,000 tokens in, 300 out, 21.5 s of model time". */
export function totalCostText(costs: readonly Cost[]): string {
  const { usage, modelMs } = totalCost(costs);
  return [
    usage && `${count(usage.input, 'token')} in, ${count(usage.output, 'out', 'out')}`,
    modelMs !== undefined && `${duration(modelMs)} of model time`,
  ]
    .filter(Boolean)
    .join(', ');
}
