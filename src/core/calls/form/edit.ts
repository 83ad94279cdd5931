import type { Json } from '../../base/json/value.ts';
import { entryOf, membersOf, nextId, type Entry, type Item, type Member } from './entry.ts';
import { initialEntry } from './initial.ts';
import { canShow, planField, type FormSchema, type Plan } from './plan.ts';
import { propertiesOf } from './properties.ts';

/** Sets or clears a property that the schema names. A new one takes its place in `order`. */
export function withProperty(
  members: Member[],
  key: string,
  entry: Entry | undefined,
  order: string[] = [],
): Member[] {
  const at = members.findIndex((member) => member.key === key && !member.free);
  if (at >= 0) {
    return entry ? members.with(at, { id: members[at]!.id, key, entry }) : members.toSpliced(at, 1);
  }
  if (!entry) return members;
  const earlier = new Set(order.slice(0, order.indexOf(key)));
  const after = members.findLastIndex((member) => earlier.has(member.key));
  return members.toSpliced(after + 1, 0, { id: nextId(members), key, entry });
}

/** Sets or clears an item of a tuple. Blank items at its end are left out. */
export function withPlace(
  items: Item[],
  index: number,
  entry: Entry | undefined,
  places: number,
): Item[] {
  const filled = [...items];
  for (let id = nextId(items); filled.length <= index; id++) filled.push({ id });
  filled[index] = { id: filled[index]!.id, entry };
  while (filled.length > 0 && filled.length <= places && !filled.at(-1)!.entry) filled.pop();
  return filled;
}

/** An optional object or array is removed with its last member, and never becomes `{}` or `[]`. */
export function unlessEmptied(entry: Entry, required: boolean): Entry | undefined {
  const isEmpty =
    entry.kind === 'array'
      ? entry.items.length === 0
      : membersOf(entry).every(({ parked }) => parked);
  return isEmpty && !required ? undefined : entry;
}

/**
 * Updates an object after an option or a condition changes. The values of hidden fields are set
 * aside, those of fields that return are restored, and new fields get their defaults.
 */
export function followingPlan(form: FormSchema, before: Plan, after: Plan, entry: Entry): Entry {
  if (entry.kind !== 'object' || areSame(before.merged.parts, after.merged.parts)) return entry;

  const earlier = new Map(propertiesOf(form, before).map(({ name, schemas }) => [name, schemas]));
  const properties = new Map(propertiesOf(form, after).map((each) => [each.name, each]));
  let members = entry.members.map((member) => {
    if (member.free) return member;
    const property = properties.get(member.key);
    if (!property) return earlier.has(member.key) ? { ...member, parked: true } : member;
    if (areSame(earlier.get(member.key) ?? [], property.schemas)) return member;
    const isShown = canShow(planField(form, property.schemas, member.entry), member.entry);
    return { ...member, parked: !isShown && member.entry?.kind !== 'json' };
  });
  const held = new Set(members.map(({ key }) => key));
  for (const { name, schemas, required } of properties.values()) {
    if (earlier.has(name) || held.has(name)) continue;
    members = withProperty(members, name, initialEntry(form, schemas, required), [
      ...properties.keys(),
    ]);
  }
  return { kind: 'object', members };
}

function areSame(one: Json[], other: Json[]): boolean {
  return one.length === other.length && one.every((schema, index) => schema === other[index]);
}

/** What a field holds once the user has picked other options for it. */
export function afterPicking(
  form: FormSchema,
  field: { schemas: readonly Json[]; required: boolean; plan: Plan; entry?: Entry },
  picks: number[],
): Entry | undefined {
  const { schemas, required, plan, entry } = field;
  const next = planField(form, schemas, entry, picks);
  if (entry && keepsEntry(next, entry)) return followingPlan(form, plan, next, entry);
  if (isConstant(next)) return entryOf(next.choices[0]!.value);
  return required ? initialEntry(form, schemas, true, picks) : undefined;
}

/** Whether an entry stays in its field when the user picks the option that has this plan. */
export function keepsEntry(plan: Plan, entry: Entry): boolean {
  return !isConstant(plan) && canShow(plan, entry);
}

function isConstant({ control, choices }: Plan): boolean {
  return control === 'choice' && choices.length === 1;
}
