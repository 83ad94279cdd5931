import { groupBy } from '../../base/group-by.ts';
import { parameterOf } from '../../tools/schema/parameters.ts';
import type { Tool } from '../../tools/tool.ts';
import type { MarkupElement, ToolAttributes } from './markup.ts';
import type { LintedFrame } from './page.ts';
import { isUnknown } from './subject.ts';
import { quote } from '../../secrets/quote.ts';

interface FrameForms {
  /** The tools that are registered with the browser, by name. */
  tools: Map<string, Tool>;
  /** The forms that the browser made a tool of, by element key. */
  registered: Map<number | undefined, { tool: Tool; form: ToolAttributes }>;
}

const formsByFrame = new WeakMap<LintedFrame, FrameForms>();

/** Matches a frame's forms with its tools. */
export function formsOf(frame: LintedFrame): FrameForms {
  const known = formsByFrame.get(frame);
  if (known) return known;
  const native = frame.tools.filter(({ source }) => source !== 'agent-tools');
  const forms: FrameForms = {
    tools: new Map(native.map((tool) => [tool.name, tool])),
    registered: new Map(),
  };
  const elements = frame.elements?.filter(({ tag, declares }) => tag === 'form' && declares) ?? [];
  const byName = groupBy(elements, ({ declares }) => declares!.name);
  for (const tool of native.filter(({ source }) => source === 'declarative')) {
    // The form that was added first keeps the name, and need not be the first in the document.
    const named = byName.get(tool.name) ?? [];
    const form = named.find((each) => each.declares!.description === tool.description) ?? named[0];
    if (form) forms.registered.set(form.key, { tool, form: form.declares! });
  }
  formsByFrame.set(frame, forms);
  return forms;
}

/** Describes a required control that is not a named parameter of its form's tool. */
export function unofferedControl(
  { formKey, required }: MarkupElement,
  frame: LintedFrame,
): { label: string; failsEveryCall: boolean } | undefined {
  const owner = required && formsOf(frame).registered.get(formKey);
  if (!owner || isUnknown(owner.tool, 'inputSchema')) return undefined;
  // Chromium offers a form's only unnamed control as a parameter with an empty name.
  const isOffered = [required.name, required.name.trim()].some((name) =>
    parameterOf(owner.tool, name),
  );
  if (isOffered && required.name) return undefined;
  return {
    label: required.name
      ? `the required control ${quote(required.name)}, which is not a parameter`
      : 'a required control that has no name',
    // Without `toolautosubmit`, the user can still fill it in.
    failsEveryCall: !isOffered && required.blocksSubmit && owner.form.autoSubmit !== undefined,
  };
}
