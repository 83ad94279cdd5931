import { stringify } from 'safe-stable-stringify';
import { toPointer } from '../../../base/json/pointer.ts';
import type { Json, JsonObject } from '../../../base/json/value.ts';
import { branchChanges } from './branch-changes.ts';
import {
  changeAt,
  within,
  type Change,
  type Difference,
  type Place,
  type SchemaField,
} from './change.ts';
import { limitChanges } from './limit-changes.ts';
import {
  conditionsOf,
  itemsOf,
  otherPropertiesOf,
  propertiesOf,
  requiredOf,
  type Conjunction,
} from './members.ts';
import { SchemaExpander, valuesAt, type Alternative } from './alternatives.ts';
import { valueChanges } from './value-changes.ts';

/** What a caller would notice between two schemas, however each is written. */
export function schemaChanges(
  before: JsonObject,
  after: JsonObject,
  field: SchemaField = 'inputSchema',
): Change[] {
  const root = { field, path: `/${field}`, name: '' };
  return new Comparison(before, after).ofSchemas([before], [after], root);
}

class Comparison {
  readonly #before: SchemaExpander;
  readonly #after: SchemaExpander;
  readonly #ids = new Map<Json, number>();
  readonly #compared = new Map<string, Change[]>();

  constructor(before: JsonObject, after: JsonObject) {
    this.#before = new SchemaExpander(before);
    this.#after = new SchemaExpander(after);
  }

  ofSchemas(before: Conjunction, after: Conjunction, place: Place): Change[] {
    const key = `${this.#keyOf(before)} ${this.#keyOf(after)}`;
    const known = this.#compared.get(key);
    if (known) return known;
    // A recursive schema reaches this pair again, and its changes are already reported.
    this.#compared.set(key, []);
    const [was, is] = [this.#before.ofAll(before), this.#after.ofAll(after)];
    this.#before.spend(was.length * is.filter(({ values }) => !values).length);
    const own = [...valueChanges(was, is), ...wordingChanges(was, is)];
    const changes = [
      ...own.map((difference) => changeAt(place, difference)),
      ...branchChanges(was, is, place, (a, b) => this.#ofAlternatives(a, b, place)),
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

  #ofAlternatives(before: Alternative, after: Alternative, place: Place): Change[] {
    this.#before.spend(10);
    return [
      ...limitChanges(before, after).map((difference) => changeAt(place, difference)),
      ...(before.type === 'object' ? this.#ofProperties(before, after, place) : []),
      ...(before.type === 'array' ? this.#ofItems(before, after, place) : []),
      ...this.#ofConditions(before, after, place),
    ];
  }

  #ofProperties(before: Alternative, after: Alternative, place: Place): Change[] {
    const [was, is] = [propertiesOf(before), propertiesOf(after)];
    const [wasRequired, isRequired] = [requiredOf(before), requiredOf(after)];
    const names = new Set([...was.keys(), ...is.keys(), ...wasRequired, ...isRequired].map(String));
    const changes = [...names].flatMap((name) => {
      const at = within(place, toPointer(['properties', name]), place.name ? `.${name}` : name);
      const [required, wasToo] = [isRequired.has(name), wasRequired.has(name)];
      const breaksReaders = wasToo && !required;
      const say = (text: string, harmless: boolean): Change[] => [
        changeAt(at, { text, harmless, breaksReaders }),
      ];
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

  #ofOtherProperties(before: Alternative, after: Alternative, place: Place): Change[] {
    const [was, is] = [otherPropertiesOf(before), otherPropertiesOf(after)];
    const at = within(place, '/additionalProperties', place.name ? '.*' : '*');
    const [wasClosed, isClosed] = [was.includes(false), is.includes(false)];
    if (wasClosed === isClosed)
      return wasClosed || was.length + is.length === 0 ? [] : this.ofSchemas(was, is, at);
    const text = `${isClosed ? 'no longer' : 'now'} accepts properties that it does not name`;
    return [changeAt({ ...at, name: place.name }, { text, harmless: wasClosed })];
  }

  #ofItems(before: Alternative, after: Alternative, place: Place): Change[] {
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

  #ofConditions(before: Alternative, after: Alternative, place: Place): Change[] {
    const [was, is] = [conditionsOf(before), conditionsOf(after)];
    return [...new Set([...was.keys(), ...is.keys()])].flatMap((key) => {
      const keyword = key.slice(0, key.indexOf(' '));
      const at = within(place, `/${keyword}`, '');
      if (was.has(key) && is.has(key)) return this.ofSchemas(was.get(key)!, is.get(key)!, at);
      const text = `${is.has(key) ? 'has a new' : 'no longer has a'} "${keyword}" condition`;
      return [changeAt(at, { text, harmless: !is.has(key) })];
    });
  }
}

function wordingChanges(before: Alternative[], after: Alternative[]): Difference[] {
  const said = (alternatives: Alternative[], keyword: string): string => {
    const values = new Set(alternatives.flatMap((alternative) => valuesAt(alternative, keyword)));
    return [...new Set([...values].map((value) => stringify(value)))].sort().join();
  };
  return ['description', 'default']
    .filter((keyword) => said(before, keyword) !== said(after, keyword))
    .map((keyword) => ({ text: `has a different ${keyword}`, harmless: true }));
}
