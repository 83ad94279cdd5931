import type { MarkupElement } from './markup.ts';
import type { LintedFrame, LintedPage } from './page.ts';
import type { ReportOnPage } from './rule.ts';
import { quote } from '../../secrets/quote.ts';

/** `faultOf` says what is wrong with one element, if anything is. The element's tag follows it. */
export function reportElements(
  { frames }: LintedPage,
  report: ReportOnPage,
  faultOf: (element: MarkupElement, frame: LintedFrame) => string | undefined,
): void {
  if (!frames.some(({ elements }) => elements?.length)) return;
  const names = new Set(frames.flatMap(({ tools }) => tools.map(({ name }) => name)));
  for (const frame of frames) {
    const { id, origin, elements = [] } = frame;
    for (const element of elements) {
      const fault = faultOf(element, frame);
      if (!fault) continue;
      report({
        tool: [element.action, element.formTool, element.declares?.name].find(
          (name) => name && names.has(name),
        ),
        path: element.selector,
        message: `${fault}: ${labelOf(element)}`,
        origin,
        element: { frameId: id, key: element.key },
      });
    }
  }
}

function labelOf({ tag, action, formTool, declares }: MarkupElement): string {
  if (declares?.name !== undefined) return `<${tag} toolname=${quote(declares.name)}>`;
  if (action !== undefined) return `<${tag} data-agent-action=${quote(action)}>`;
  if (formTool !== undefined) return `<${tag}> in the form ${quote(formTool)}`;
  return declares ? `<${tag}>` : `<${tag} onclick>`;
}
