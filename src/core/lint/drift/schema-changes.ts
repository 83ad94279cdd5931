import { stringify } from 'safe-stable-stringify';
import { toPointer } from '../../json/pointer.ts';
import type { Json, JsonObject } from '../../json/value.ts';
import { quote } from '../text/quote.ts';
import { limitChanges, type Difference } from './limit-changes.ts';
import {
  conditionsOf,
  itemsOf,
  otherPropertiesOf,
  propertiesOf,
  requiredOf,
  tagOf,
  type Conjunction,
} from './members.ts';
import { covers, Shapes, valuesAt, type Shape } from './shape.ts';
import { valueChanges } from './value-changes.ts';

export interface Change {
  path: string;
  message: string;
  /** No caller of the saved contract breaks. */
  harmless: boolean;
}

/** A value within the arguments: where it would be with every `$ref` inlined, and its name. */
interface Place {
  path: string;
  name: string;
}

/** What a caller would notice between two input schemas, however each is written. */
export function schemaChanges(before: JsonObject, after: JsonObject): Change[] {
  const root = { path: '/inputSchema', name: '' };
  return new Comparison(before, after).ofSchemas([before], [after], root);
}

function changeAt({ path, name }: Place, { text, harmless }: Difference): Change {
  return {
    path,
    harmless,
    message: `${name ? `The parameter ${quote(name)}` : 'The input'} ${text}.`,
  };
}

/** Listed values are compared one by one, so only the other shapes are compared as wholes. */
function isOpen({ values }: Shape): boolean {
  return !values;
}

function areAlike(a: Shape, b: Shape): boolean {
  return covers(a.type, b.type) || covers(b.type, a.type);
}

function breaksIn(changes: Change[]): number {
  return changes.filter(({ harmless }) => !harmless).length;
}

function isMilder(a: Change[], b: Change[]): boolean {
  return (breaksIn(a) - breaksIn(b) || a.length - b.length) < 0;
}

class Comparison {
  readonly #before: Shapes;
  readonly #after: Shapes;
  readonly #ids = new Map<Json, number>();
  readonly #compared = new Map<string, Change[]>();

  constructor(before: JsonObject, after: JsonObject) {
    this.#before = new Shapes(before);
    this.#after = new Shapes(after);
  }

  ofSchemas(before: Conjunction, after: Conjunction, place: Place): Change[] {
    const key = `${this.#keyOf(before)} ${this.#keyOf(after)}`;
    const known = this.#compared.get(key);
    if (known) return known;
    // A recursive schema comes back to this pair, and has no more to say the second time.
    this.#compared.set(key, []);
    const [was, is] = [this.#before.ofAll(before), this.#after.ofAll(after)];
    const own = [...valueChanges(was, is), ...wordingChanges(was, is)];
    const changes = [
      ...own.map((difference) => changeAt(place, difference)),
      ...this.#ofBranches(was.filter(isOpen), is.filter(isOpen), place),
    ];
    const distinct = [...new Map(changes.map((c) => [c.path + c.message, c])).values()];
    if ([...before, ...after].some((schema) => typeof schema === 'object'))
      this.#compared.set(key, distinct);
    else this.#compared.delete(key);
    return distinct;
  }

  #keyOf(schemas: Conjunction): string {
    for (const schema of schemas) if (!this.#ids.has(schema)) this.#ids.set(schema, this.#ids.size);
    return schemas.map((schema) => this.#ids.get(schema)).join();
  }

  /** Each old branch is held against the new one with its tag, or else the one that breaks least. */
  #ofBranches(befores: Shape[], afters: Shape[], place: Place): Change[] {
    this.#before.spend(befores.length * afters.length);
    const isUnion = [befores, afters].some(
      (all) => new Set(all.map((s) => s.type)).size < all.length,
    );
    const tags = new Map(isUnion ? [...befores, ...afters].map((s) => [s, tagOf(s)]) : []);
    const unmatched = new Set(afters.filter((after) => befores.some((s) => areAlike(s, after))));
    const changes = befores.flatMap((before) => {
      const alike = afters.filter((after) => areAlike(before, after));
      const tagged = alike.filter((after) => tags.get(after) === tags.get(before));
      const nearest = this.#nearest(before, tagged.length > 0 ? tagged : alike, place);
      if (!nearest) return [];
      if (tagged.length === 0 && tags.get(before) && breaksIn(nearest.changes) > 0) {
        return changeAt(place, { text: `no longer accepts ${tags.get(before)}`, harmless: false });
      }
      unmatched.delete(nearest.shape);
      return nearest.changes;
    });
    const added = [...unmatched].map((shape) => tags.get(shape) ?? `another kind of ${shape.type}`);
    return changes.concat(
      added.map((kind) => changeAt(place, { text: `now accepts ${kind}`, harmless: true })),
    );
  }

  #nearest(
    before: Shape,
    afters: Shape[],
    place: Place,
  ): { shape: Shape; changes: Change[] } | undefined {
    let nearest: { shape: Shape; changes: Change[] } | undefined;
    for (const shape of afters) {
      this.#before.spend(10);
      const changes = this.#ofShapes(before, shape, place);
      if (!nearest || isMilder(changes, nearest.changes)) nearest = { shape, changes };
      if (changes.length === 0) break;
    }
    return nearest;
  }

  #ofShapes(before: Shape, after: Shape, place: Place): Change[] {
    return [
      ...limitChanges(before, after).map((difference) => changeAt(place, difference)),
      ...(before.type === 'object' ? this.#ofProperties(before, after, place) : []),
      ...(before.type === 'array' ? this.#ofItems(before, after, place) : []),
      ...this.#ofConditions(before, after, place),
    ];
  }

  #ofProperties(before: Shape, after: Shape, place: Place): Change[] {
    const [was, is] = [propertiesOf(before), propertiesOf(after)];
    const [wasRequired, isRequired] = [requiredOf(before), requiredOf(after)];
    const names = new Set([...was.keys(), ...is.keys(), ...wasRequired, ...isRequired].map(String));
    const changes = [...names].flatMap((name) => {
      const at = within(place, toPointer(['properties', name]), place.name ? `.${name}` : name);
      const say = (text: string, harmless: boolean): Change[] => [changeAt(at, { text, harmless })];
      const [required, wasToo] = [isRequired.has(name), wasRequired.has(name)];
      if (was.has(name) && !is.has(name)) return say('was removed', false);
      if (is.has(name) && !was.has(name)) {
        return required && !wasToo ? say('is new and required', false) : say('is new', true);
      }
      return [
        ...(required === wasToo
          ? []
          : say(`is now ${required ? 'required' : 'optional'}`, !required)),
        ...(was.has(name) ? this.ofSchemas(was.get(name)!, is.get(name)!, at) : []),
      ];
    });
    return changes.concat(this.#ofOtherProperties(before, after, place));
  }

  #ofOtherProperties(before: Shape, after: Shape, place: Place): Change[] {
    const [was, is] = [otherPropertiesOf(before), otherPropertiesOf(after)];
    const at = within(place, '/additionalProperties', place.name ? '.*' : '*');
    const [wasClosed, isClosed] = [was.includes(false), is.includes(false)];
    if (wasClosed === isClosed)
      return wasClosed || was.length + is.length === 0 ? [] : this.ofSchemas(was, is, at);
    const text = `${isClosed ? 'no longer' : 'now'} accepts properties that it does not name`;
    return [changeAt({ ...at, name: place.name }, { text, harmless: wasClosed })];
  }

  #ofItems(before: Shape, after: Shape, place: Place): Change[] {
    const [was, is] = [itemsOf(before), itemsOf(after)];
    const first = Array.from({ length: Math.max(was.first.length, is.first.length) }, (_, index) =>
      this.ofSchemas(
        was.first[index] ?? was.rest,
        is.first[index] ?? is.rest,
        within(place, `/prefixItems/${index}`, `[${index}]`),
      ),
    );
    if (was.rest.length + is.rest.length === 0) return first.flat();
    return [...first.flat(), ...this.ofSchemas(was.rest, is.rest, within(place, '/items', '[]'))];
  }

  #ofConditions(before: Shape, after: Shape, place: Place): Change[] {
    const [was, is] = [conditionsOf(before), conditionsOf(after)];
    return [...new Set([...was.keys(), ...is.keys()])].flatMap((key) => {
      const keyword = key.slice(0, key.indexOf(' '));
      const at = within(place, `/${keyword}`, '');
      if (was.has(key) && is.has(key)) return this.ofSchemas(was.get(key)!, is.get(key)!, at);
      const text = `${is.has(key) ? 'has a new' : 'has lost a'} "${keyword}" condition`;
      return [changeAt(at, { text, harmless: !is.has(key) })];
    });
  }
}

function within({ path, name }: Place, pointer: string, suffix: string): Place {
  return { path: path + pointer, name: name + suffix };
}

function wordingChanges(before: Shape[], after: Shape[]): Difference[] {
  const said = (shapes: Shape[], keyword: string): string => {
    const values = new Set(shapes.flatMap((shape) => valuesAt(shape, keyword)));
    return [...new Set([...values].map((value) => stringify(value)))].sort().join();
  };
  return ['description', 'default']
    .filter((keyword) => said(before, keyword) !== said(after, keyword))
    .map((keyword) => ({ text: `has a different ${keyword}`, harmless: true }));
}
