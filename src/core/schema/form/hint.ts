import { count } from '../../wording.ts';
import { patternsOf, stepsOf } from '../fits.ts';
import { chromiumInputType } from '../formats.ts';
import { boundOf, textOf, tupleLength, typesOf, type Shape } from '../shape.ts';
import type { Plan } from './plan.ts';

/** A field's type and rules in a few words: "integer, 1 to 8". */
export function hintOf({ control, shape, selectors }: Plan): string {
  const words: Record<Plan['control'], () => (string | undefined)[]> = {
    string: () => stringHint(shape),
    number: () => numberHint(shape),
    array: () => [tupleLength(shape) > 0 ? 'tuple' : 'array', size(shape, 'Items', 'item')],
    checks: () => ['array', size(shape, 'Items', 'item')],
    object: () => ['object'],
    choice: () => [],
    json: () => ['JSON'],
  };
  // A selector beside the hint may already name the type.
  const picked = selectors.map(({ labels, picked }) => labels[picked]);
  return words[control]()
    .filter((word) => word && !picked.includes(word))
    .join(', ');
}

function stringHint(shape: Shape): (string | undefined)[] {
  const format = textOf(shape, 'format') ?? 'string';
  const patterns = patternsOf(shape).filter((pattern) => !chromiumInputType(pattern));
  const name = chromiumInputType(format) ?? (patterns.includes(format) ? 'string' : format);
  return [name, size(shape, 'Length', 'character'), ...patterns];
}

function numberHint(shape: Shape): (string | undefined)[] {
  const steps = stepsOf(shape);
  const isWhole = typesOf(shape)?.[0] === 'integer' || steps.includes(1);
  const bound = (keyword: string, sign: string): string | undefined =>
    Math.abs(boundOf(shape, keyword)) < Number.MAX_SAFE_INTEGER
      ? `${sign} ${boundOf(shape, keyword)}`
      : undefined;
  const [min, max] = [bound('minimum', '≥'), bound('maximum', '≤')];
  return [
    isWhole ? 'integer' : 'number',
    bound('exclusiveMinimum', '>'),
    min && max ? `${boundOf(shape, 'minimum')} to ${boundOf(shape, 'maximum')}` : (min ?? max),
    bound('exclusiveMaximum', '<'),
    ...steps.filter((step) => step !== 1).map((step) => `step ${step}`),
  ];
}

function size(shape: Shape, keyword: string, noun: string): string | undefined {
  const [min, max] = [boundOf(shape, `min${keyword}`), boundOf(shape, `max${keyword}`)];
  if (max === Infinity) return min > 0 ? `at least ${count(min, noun)}` : undefined;
  if (min === max) return count(max, noun);
  return `${min > 0 ? `${min} to` : 'up to'} ${count(max, noun)}`;
}
