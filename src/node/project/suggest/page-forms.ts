import * as v from 'valibot';
import { tryParseJson } from '../../../core/base/json/try-parse.ts';
import { keptIn } from '../../../core/runs/suggest/request.ts';
import { FORMS, KEPT } from '../../../core/runs/suggest/recording-schema.ts';
import { taskIn } from '../../../core/runs/suggest/task.ts';
import type { Outgoing } from '../../../core/tools/guarding.ts';
import type { Exchange, PageForm } from '../../../core/tools/recording.ts';
import formsScript from '../../../page/record/forms.ts?source';
import sampleScript from '../../../page/record/sample-form.ts?source';
import type { Session } from '../../session.ts';

const TOOL = 'toolscope_sample_form';

export async function readForms({ page }: Session): Promise<PageForm[]> {
  return v.parse(FORMS, await page.evaluate(`${formsScript}.forms()`));
}

/** Fills in a form that a script sends, and submits it in a copy that is rehearsed. Gives it with its request, if it made one. */
export async function withRequest(
  copy: Session,
  form: PageForm,
  signal?: AbortSignal,
): Promise<PageForm> {
  const { url: page } = copy.host.frames()[0]!;
  const kept = v.parse(KEPT, await copy.page.evaluate(`${sampleScript}.keptValues()`));
  await copy.page.evaluate(
    `${sampleScript}.offerForm(${JSON.stringify(TOOL)}, ${JSON.stringify(form.selector)})`,
  );
  await copy.settled(signal);
  const held: Outgoing[] = [];
  copy.host.guard!.onHeld((request, isCalls) => isCalls && held.push(request));
  const { result } = await copy.callTool(
    TOOL,
    {},
    { rehearse: true, isLast: true, settle: true, signal },
  );
  const filled = v.safeParse(FORMS, [tryParseJson(result ?? '')]);
  // A form that navigates takes its answer along, but its fields are then known by their names.
  const controls = (filled.success ? filled.output[0]! : form).controls.map((control) => ({
    ...control,
    isTouched: control.type !== 'hidden',
  }));
  const trigger = { label: form.label, form: form.selector, agoMs: 0 };
  const exchanges = held.map((request): Exchange => ({
    ...request,
    page,
    controls,
    trigger,
    kept: keptIn(request, kept),
    held: true,
  }));
  return { ...form, request: taskIn(exchanges, copy.options.readRequests ?? [])[0] };
}
