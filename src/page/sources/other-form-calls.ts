import type { Catalog } from '../catalog.ts';
import { lockForm, lockOf, noteActivated, wasCancelled } from './form-lock.ts';
import { responseTo } from './form-response.ts';
import { attribute } from '../submission.ts';
import { controlsOf } from './forms.ts';
import { observeCall } from './handler.ts';
import type { ListedTool } from './listed-tool.ts';

type AgentSubmitEvent = SubmitEvent & { agentInvoked?: boolean };

/** Logs the forms that other agents submit, and keeps our calls out of their way. */
export function observeForms(
  catalog: Catalog,
  native: EventTarget | undefined,
  toolOf: (name: string) => ListedTool | undefined,
): void {
  const onActivated = (event: Event): void => {
    const form = event.isTrusted && toolOf((event as ToolActivatedEvent).toolName)?.form;
    if (form) noteActivated(form);
  };
  // Chrome 150 fires this event at the window.
  for (const target of [native, window]) target?.addEventListener('toolactivated', onActivated);

  const onSubmit = (event: AgentSubmitEvent): void => {
    const form = event.target;
    if (!event.agentInvoked || !(form instanceof HTMLFormElement) || lockOf(form)) return;
    const tool = wasCancelled(form) ? undefined : toolOf(attribute(form, 'toolname') ?? '');
    const onEnd = tool && observeCall(catalog, tool, fieldsOf(form));
    const unlock = lockForm(form, {});
    void responseTo(event).then((end) => {
      unlock();
      if (end) onEnd?.(end);
      else onEnd?.({ value: null }, 'The form was submitted, and gave no answer here.');
    });
  };
  window.addEventListener('submit', onSubmit, true);
}

/** Not `new FormData(form)`, which would fire the page's `formdata` listeners again. */
function fieldsOf(form: HTMLFormElement): Record<string, string> {
  const filled = (controlsOf(form) as HTMLInputElement[]).filter(
    ({ name, type, checked }) =>
      name &&
      !['hidden', 'submit', 'button', 'fieldset'].includes(type) &&
      (checked || !['checkbox', 'radio'].includes(type)),
  );
  return Object.fromEntries(filled.map(({ name, value }) => [name, value]));
}
