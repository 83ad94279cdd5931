import { count } from '../../base/text.ts';
import { patternsOf, stepsOf } from '../../tools/schema/fits.ts';
import { chromiumInputType, spellsOutFormat } from '../../tools/schema/formats.ts';
import {
  boundOf,
  textOf,
  tupleLength,
  typesOf,
  type MergedSchema,
} from '../../tools/schema/merged.ts';
import type { Plan } from './plan.ts';

/** A field's type and rules in a few words: "integer, 1 to 8". */
export function hintOf({ control, merged, selectors }: Plan): string {
  const words: Record<Plan['control'], () => (string | undefined)[]> = {
    string: () => stringHint(merged),
    number: () => numberHint(merged),
    array: () => [tupleLength(merged) > 0 ? 'tuple' : 'array', size(merged, 'Items', 'item')],
    checks: () => ['array', size(merged, 'Items', 'item')],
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

function stringHint(merged: MergedSchema): (string | undefined)[] {
  const format = textOf(merged, 'format') ?? 'string';
  const patterns = patternsOf(merged).filter(
    (pattern) => !chromiumInputType(pattern) && !spellsOutFormat(format, pattern),
  );
  const name = chromiumInputType(format) ?? (patterns.includes(format) ? 'string' : format);
  return [name, size(merged, 'Length', 'character'), ...patterns];
}

function numberHint(merged: MergedSchema): (string | undefined)[] {
  const steps = stepsOf(merged);
  const isWhole = typesOf(merged)?.[0] === 'integer' || steps.includes(1);
  const bound = (keyword: string, sign: string): string | undefined =>
    Math.abs(boundOf(merged, keyword)) < Number.MAX_SAFE_INTEGER
      ? `${sign} ${boundOf(merged, keyword)}`
      : undefined;
  const [min, max] = [bound('minimum', '≥'), bound('maximum', '≤')];
  return [
    isWhole ? 'integer' : 'number',
    bound('exclusiveMinimum', '>'),
    min && max ? `${boundOf(merged, 'minimum')} to ${boundOf(merged, 'maximum')}` : (min ?? max),
    bound('exclusiveMaximum', '<'),
    ...steps.filter((step) => step !== 1).map((step) => `step ${step}`),
  ];
}

function size(merged: MergedSchema, keyword: string, noun: string): string | undefined {
  const [min, max] = [boundOf(merged, `min${keyword}`), boundOf(merged, `max${keyword}`)];
  if (max === Infinity) return min > 0 ? `at least ${count(min, noun)}` : undefined;
  if (min === max) return count(max, noun);
  return `${min > 0 ? `${min} to` : 'up to'} ${count(max, noun)}`;
}
