import type { MarkupElement } from './markup.ts';
import type { LintedPage } from './page.ts';
import type { PageReport } from './rule.ts';
import { quote } from './text/quote.ts';

/** `faultOf` says what is wrong with one element, if anything is. The element's tag follows it. */
export function reportElements(
  { frames }: LintedPage,
  report: (report: PageReport) => void,
  faultOf: (element: MarkupElement) => string | undefined,
): void {
  if (!frames.some(({ elements }) => elements?.length)) return;
  const names = new Set(frames.flatMap(({ tools }) => tools.map(({ name }) => name)));
  for (const { id, origin, elements = [] } of frames) {
    for (const element of elements) {
      const fault = faultOf(element);
      if (!fault) continue;
      report({
        tool: [element.action, element.formTool].find((name) => name && names.has(name)),
        path: element.selector,
        message: `${fault}: ${labelOf(element)}`,
        origin,
        element: { frameId: id, key: element.key },
      });
    }
  }
}

function labelOf({ tag, action, formTool }: MarkupElement): string {
  if (action !== undefined) return `<${tag} data-agent-action=${quote(action)}>`;
  return formTool === undefined ? `<${tag} onclick>` : `<${tag}> in the form ${quote(formTool)}`;
}
