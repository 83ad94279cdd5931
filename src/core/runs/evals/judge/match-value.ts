import { fieldName, type Path } from '../../../base/json/pointer.ts';
import { clip, count } from '../../../base/text.ts';
import { isConstraint, OPERATORS } from '../file/constraint.ts';
import { exactText, isExactObject, type Exact } from '../file/exact.ts';

interface Difference {
  path: Path;
  expected: Exact;
  /** Absent: the key is missing. */
  actual?: Exact;
}

const SHOWN_DIFFERENCES = 10;
const SHOWN_CHARS = 160;

export function matches(expected: Exact, actual: Exact): boolean {
  return differences(expected, actual, []).next().done === true;
}

/** One sentence for each place where `actual` is not as expected. */
export function explain(expected: Exact, actual: Exact, root: string): string[] {
  const sentences: string[] = [];
  for (const difference of differences(expected, actual, [root])) {
    if (sentences.length === SHOWN_DIFFERENCES) return [...sentences, `${root}: and more`];
    sentences.push(describe(difference));
  }
  return sentences;
}

/** Objects match as a subset, arrays position by position, and all else strictly. */
function* differences(expected: Exact, actual: Exact, path: Path): Generator<Difference> {
  if (isConstraint(expected)) {
    for (const [name, operand] of Object.entries(expected)) {
      if (OPERATORS.get(name)!.holds(operand, actual)) continue;
      yield { path, expected: { [name]: operand }, actual };
    }
  } else if (isExactObject(expected) && isExactObject(actual)) {
    for (const [key, value] of Object.entries(expected)) {
      if (Object.hasOwn(actual, key)) yield* differences(value, actual[key]!, [...path, key]);
      else yield { path: [...path, key], expected: value };
    }
  } else if (
    Array.isArray(expected) &&
    Array.isArray(actual) &&
    expected.length === actual.length
  ) {
    for (const [index, item] of expected.entries()) {
      yield* differences(item, actual[index]!, [...path, index]);
    }
  } else if (expected !== actual) {
    yield { path, expected, actual };
  }
}

function describe({ path, expected, actual }: Difference): string {
  const field = fieldName(path);
  if (Array.isArray(expected) && Array.isArray(actual)) {
    return `${field}: expected ${count(expected.length, 'item')}, got ${actual.length}`;
  }
  const wanted = isConstraint(expected)
    ? Object.entries(expected).map(([name, operand]) => OPERATORS.get(name)!.wants(operand))
    : [exactText(expected)];
  const got = actual === undefined ? 'but it is missing' : `got ${exactText(actual)}`;
  return `${field}: expected ${clip(wanted.join(' and '), SHOWN_CHARS)}, ${clip(got, SHOWN_CHARS)}`;
}
