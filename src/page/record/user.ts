import type { Control, PageForm, Trigger } from '../../core/tools/recording.ts';
import type { Submission } from '../submission.ts';
import { controlOf, fieldsOf, groupOf, isField, labelOf, widgetOf } from './controls.ts';
import { describeForm } from './forms.ts';

const PRESSABLE =
  'button, a, summary, [role="button"], [role="menuitem"], input[type="submit" i], input[type="button" i]';

/** Follows what the user types, chooses and presses. */
export class User {
  /** A page clears its form once it is sent, so each control is kept as it was before. */
  readonly #controls = new Map<Element, Control>();
  #act?: Omit<Trigger, 'agoMs'>;
  #actedAt = 0;

  constructor(onSubmit: (form: PageForm) => void, signal: AbortSignal) {
    const on = (type: string, listener: (target: HTMLElement, event: Event) => void): void =>
      addEventListener(
        type,
        (event) => {
          const [target] = event.composedPath();
          if (target instanceof Element) listener(target as HTMLElement, event);
        },
        { capture: true, signal },
      );
    for (const type of ['input', 'change']) on(type, (target) => this.#touch(target));
    on(
      'keydown',
      (_, event) => (event as KeyboardEvent).key === 'Enter' && this.#acted({ label: '' }),
    );
    on('click', (target) => {
      if (isField(target) || target.closest('label')) return;
      if (!target.isContentEditable && this.#touch(target)) return;
      const button = target.closest<HTMLButtonElement>(PRESSABLE);
      this.#acted({ label: button ? labelOf(button) : '' });
      if (button?.form) this.#read(button.form);
    });
    on('submit', (_, event) => onSubmit(this.submitted(event as SubmitEvent)));
  }

  get controls(): Control[] {
    return [...this.#controls.values()];
  }

  get trigger(): Trigger | undefined {
    return this.#act && { ...this.#act, agoMs: performance.now() - this.#actedAt };
  }

  submitted(submission: Submission): PageForm {
    const form = describeForm(submission);
    this.#read(submission.target as HTMLFormElement);
    this.#acted({ label: form.label, form: form.selector });
    return form;
  }

  #acted(act: Omit<Trigger, 'agoMs'>): void {
    [this.#act, this.#actedAt] = [act, performance.now()];
  }

  #touch(target: HTMLElement): boolean {
    const found = isField(target)
      ? { owner: groupOf(target)[0] ?? target, control: controlOf(target) }
      : widgetOf(target);
    if (!found) return false;
    this.#controls.set(found.owner, { ...found.control, isTouched: true });
    this.#acted({ label: '' });
    return true;
  }

  #read(form: HTMLFormElement): void {
    for (const field of fieldsOf(form))
      this.#controls.set(field, {
        ...controlOf(field),
        isTouched: this.#controls.get(field)?.isTouched,
      });
  }
}
