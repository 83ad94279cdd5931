import { ownValue, type Json, type JsonObject } from '../../base/json/value.ts';
import { fingerprint, isEqual } from '../../tools/schema/equal.ts';
import { formatExample } from '../../tools/schema/formats.ts';
import { Matcher, wantsUnique } from '../../tools/schema/fits.ts';
import {
  impliedType,
  itemSchemas,
  narrowed,
  propertyNamesOf,
  mergeSchemas,
  tupleLength,
  typesOf,
  unionsOf,
  type JsonType,
  type PatternTest,
  type MergedSchema,
} from '../../tools/schema/merged.ts';
import { choicesOf, type Choice } from './choices.ts';
import { isNull, itemsOf, membersOf, type Entry } from './entry.ts';
import { isNullOption, labelOf, needsChoosing, optionsOf, tagOf } from './options.ts';
import type { Option, Tag } from './options.ts';
import { read } from './read.ts';

export interface FormSchema {
  root: JsonObject;
  test: PatternTest;
}

/** `checks` is a set of choices; `json` is for what no other control can express. */
export type Control = 'string' | 'number' | 'choice' | 'checks' | 'array' | 'object' | 'json';

/** How one field is shown, given what it holds now. Its children get their plans when they are shown. */
export interface Plan {
  merged: MergedSchema;
  control: Control;
  /** For `choice` and `checks`. */
  choices: Choice[];
  /** Null is allowed, and is not among the choices. */
  nullable: boolean;
  /** The unions in which the user picks an option, the outermost first. */
  selectors: { labels: string[]; picked: number }[];
  /** The unions that a property decides. */
  tags: Tag[];
}

const MOST_UNIONS = 16;
const MOST_CHECKS = 40;

/** `picks` holds the user's pick for each selector. Without one, the entry decides. */
export function planField(
  { root, test }: FormSchema,
  schemas: readonly Json[],
  entry: Entry | undefined,
  picks: readonly number[] = [],
): Plan {
  const matcher = new Matcher(test);
  const merged = mergeSchemas(root, schemas);
  const plan: Plan = {
    merged,
    control: 'json',
    choices: [],
    nullable: false,
    selectors: [],
    tags: [],
  };
  const decided = new Set<Json[]>();
  let held: { value?: Json } | undefined;
  const value = (): Json | undefined => (held ??= read(entry)).value;

  const choose = (options: Option[]): MergedSchema => {
    const tag = tagOf(options);
    if (tag) {
      plan.tags.push(tag);
      const given = ownValue(value(), tag.name);
      const isGiven = (choice: Choice): boolean =>
        given !== undefined && isEqual(choice.value, given);
      const option = options[tag.choices.findIndex((choices) => choices.some(isGiven))];
      return option?.merged ?? narrowed(plan.merged, [ONLY.object]);
    }
    const pick = picks[plan.selectors.length] ?? options.length;
    const picked = pick < options.length ? pick : likeliest(options, entry, value(), matcher);
    plan.selectors.push({ labels: options.map(labelOf), picked });
    return options[picked]!.merged;
  };

  while (decided.size < MOST_UNIONS && !plan.merged.fault) {
    if (hasConditions(plan.merged) && (!entry || entry.kind === 'object')) {
      plan.merged = matcher.withConditions(plan.merged, value() ?? {});
    }
    const choices = choicesOf(plan.merged);
    if (choices?.length) return { ...plan, control: 'choice', choices };

    const union =
      unionsOf(plan.merged).find((each) => !decided.has(each)) ?? typeUnion(plan.merged);
    if (!union) return { ...plan, ...controlOf(plan.merged) };
    decided.add(union);
    const all = optionsOf(plan.merged, union);
    const options = all.filter((option) => !isNullOption(option));
    plan.nullable ||= options.length < all.length;
    if (options.length === 1) plan.merged = options[0]!.merged;
    else if (needsChoosing(options)) plan.merged = choose(options);
  }
  return plan;
}

/** Whether the plan's control can show the entry as it is. If not, a JSON editor does. */
export function canShow({ control, choices, nullable }: Plan, entry: Entry | undefined): boolean {
  if (!entry || control === 'json' || (nullable && isNull(entry))) return true;
  if (entry.kind === 'json') return false;
  if (control !== 'choice' && control !== 'checks') return control === controlFor(entry);
  if (control === 'checks' && entry.kind !== 'array') return false;
  const unused = new Set(choices.map(({ value }) => fingerprint(value)));
  const chosen = control === 'choice' ? [entry] : itemsOf(entry).map((item) => item.entry);
  return chosen.every((each) => {
    const { value, unreadable } = read(each);
    return value !== undefined && unreadable.length === 0 && unused.delete(fingerprint(value));
  });
}

/** One schema object for each type, so that equal plans have identical parts. */
const ONLY: Record<JsonType, JsonObject> = {
  string: { type: 'string' },
  number: { type: 'number' },
  integer: { type: 'integer' },
  boolean: { type: 'boolean' },
  object: { type: 'object' },
  array: { type: 'array' },
  null: { type: 'null' },
};

function typeUnion(merged: MergedSchema): Json[] | undefined {
  const types = typesOf(merged) ?? [];
  return types.length > 1 ? types.map((type) => ONLY[type]) : undefined;
}

const CONDITIONS = ['if', 'dependencies', 'dependentRequired', 'dependentSchemas'];

function hasConditions({ parts }: MergedSchema): boolean {
  return parts.some((part) => CONDITIONS.some((keyword) => keyword in part));
}

function controlOf(merged: MergedSchema): Pick<Plan, 'control'> & Partial<Plan> {
  const type = merged.impossible ? undefined : (typesOf(merged) ?? [impliedType(merged)])[0];
  if (type === 'integer') return { control: 'number' };
  if (type === 'array' && wantsUnique(merged) && tupleLength(merged) === 0) {
    const choices = choicesOf(mergeSchemas(merged.root, itemSchemas(merged, 0)));
    if (choices?.length && choices.length <= MOST_CHECKS) return { control: 'checks', choices };
  }
  return { control: type === undefined || type === 'boolean' || type === 'null' ? 'json' : type };
}

function controlFor(entry: Entry): Control {
  if (entry.kind !== 'value') return entry.kind;
  return typeof entry.value === 'string' ? 'string' : 'choice';
}

/** The option that an entry was meant for, though it may be unfinished or wrong. */
function likeliest(
  options: Option[],
  entry: Entry | undefined,
  value: Json | undefined,
  matcher: Matcher,
): number {
  if (!entry || isNull(entry)) return 0;
  const keys = new Set(membersOf(entry).map(({ key }) => key));
  const scores = options.map(({ own, merged }) => {
    const listed = choicesOf(own);
    if (listed)
      return listed.some((choice) => value !== undefined && isEqual(choice.value, value)) ? 4 : 0;
    const fits = value !== undefined && matcher.fits(own, value);
    const isOfItsKind = controlOf(merged).control === controlFor(entry);
    const known = propertyNamesOf(merged).filter((name) => keys.has(name)).length;
    const example = typeof value === 'string' ? formatExample(merged) : undefined;
    const isLikeFormat = example !== undefined && marksOf(example) === marksOf(value as string);
    return (
      Number(isOfItsKind) * 2 + Number(fits) + Number(isLikeFormat) / 2 + known / (keys.size + 1)
    );
  });
  return scores.indexOf(scores.reduce((a, b) => Math.max(a, b)));
}

/** The punctuation by which an address, an email, a date and a time differ. */
function marksOf(text: string): string {
  return [/:\/\//, /@/, /^\d{4}-\d\d-/, /^[\d-]*T?\d\d:\d\d/].map((mark) => mark.test(text)).join();
}
