import { parse } from '../builtins.ts';
import { isObject } from '../intercept.ts';

/** Says so if a form is being submitted with other values than its call gave it. */
export function describeFormChanges(form: HTMLFormElement, args: string): string | undefined {
  const given: unknown = parse(args);
  const controls = Array.from(
    Reflect.get(HTMLFormElement.prototype, 'elements', form),
  ) as HTMLInputElement[];
  const changed = Object.entries(isObject(given) ? given : {}).flatMap(([name, value]) => {
    const named = controls.filter((each) => each.name === name && each.type !== 'hidden');
    const [first] = named;
    if (typeof value === 'boolean') {
      const isReversed =
        named.length === 1 && first!.type === 'checkbox' && isCheckedForPage(first!) !== value;
      return isReversed ? `"${name}" as ${!value}, though it was given ${value}` : [];
    }
    // A page may tidy a text, but a choice is either kept or lost.
    const isChoice = first?.type === 'radio' || first?.type === 'select-one';
    const isKept = named.some(
      (each) => each.value === String(value) && (each.type !== 'radio' || each.checked),
    );
    return isChoice && !isKept ? `another "${name}" than it was given` : [];
  });
  if (changed.length === 0) return undefined;
  return `The form sent ${changed.join(', and ')}. A framework that controls a field may put its own value back.`;
}

/** React hears only of a click on a checkbox, so its own state may differ from what the box shows. */
function isCheckedForPage(box: HTMLInputElement): boolean {
  const props: unknown = Object.entries(box).find(([key]) => key.startsWith('__reactProps'))?.[1];
  return isObject(props) && typeof props.checked === 'boolean' ? props.checked : box.checked;
}
