/**
 * A form has one call at a time. If a second starts, Chromium drops the first without a word, gives
 * the first one's response to the second, and crashes the tab if the first is then cancelled.
 */
export interface FormLock {
  /** Absent for another agent's call. */
  onActivated?: () => void;
  /** The form's submission replaces a document, so that another submission would cancel it. */
  navigates?: boolean;
}

const locks = new Map<HTMLFormElement, FormLock>();
/** Forms whose call we cancelled, of which the browser may not have told the page yet. */
const cancelled = new WeakSet<HTMLFormElement>();

const CAN_CANCEL = 'ontoolcancel' in (document.modelContext ?? {});

const DID_NOT_RUN = 'so this call did not run.';

/** Why the form cannot take a call now, if it cannot. */
export function whyBusy(form: HTMLFormElement): string | undefined {
  const isOver = !locks.has(form) && cancelled.has(form);
  // Chrome 150 cannot cancel a call, and answers no later one. Only a reset ends it there.
  if (isOver && !CAN_CANCEL && isActive(form)) HTMLFormElement.prototype.reset.call(form);
  if (locks.has(form) || (isActive(form) && !(isOver && CAN_CANCEL))) {
    return `The form is busy with an earlier call, ${DID_NOT_RUN} Wait for that one to end, or submit or reset the form in the page.`;
  }
  if ([...locks.values()].some(({ navigates }) => navigates)) {
    return `Another form of this page is being submitted, ${DID_NOT_RUN}`;
  }
  return undefined;
}

/** Gives the way to unlock it. */
export function lockForm(form: HTMLFormElement, lock: FormLock): () => void {
  locks.set(form, lock);
  return () => void (locks.get(form) === lock && locks.delete(form));
}

export function lockOf(form: HTMLFormElement): FormLock | undefined {
  return locks.get(form);
}

export function noteCancelled(form: HTMLFormElement): void {
  cancelled.add(form);
}

export function wasCancelled(form: HTMLFormElement): boolean {
  return cancelled.has(form);
}

/** The browser has begun a call of this form, ours or another agent's. */
export function noteActivated(form: HTMLFormElement): void {
  cancelled.delete(form);
  locks.get(form)?.onActivated?.();
}

function isActive(form: HTMLFormElement): boolean {
  const active = ':tool-form-active';
  return CSS.supports(`selector(${active})`) && Element.prototype.matches.call(form, active);
}
