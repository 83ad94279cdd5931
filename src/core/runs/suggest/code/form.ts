import type { Draft } from '../draft.ts';
import { lines, literal, quoted } from './literals.ts';

const inHtml = (text: string): string =>
  text.replace(/[&<>"\p{Cc}\p{Cf}]/gu, (char) => `&#${char.codePointAt(0)};`);

/** A write waits for its user to press the button, so only a read submits itself. */
function attributesOf({ name, description, effect }: Draft): [string, string][] {
  return [
    ['toolname', name],
    ['tooldescription', description],
    ...(effect === 'read' ? [['toolautosubmit', ''] as [string, string]] : []),
  ];
}

/** What to add to the markup of a draft's form. */
export function formMarkup(draft: Draft): string {
  const attributes = attributesOf(draft).map(([name, value]) =>
    value ? `  ${name}="${inHtml(value)}"` : `  ${name}`,
  );
  const controls = draft.form!.controls.map(({ name, label }, index) => {
    const parameter = draft.parameters.find(({ control, schema }) =>
      name ? control === name : schema.description?.startsWith(label),
    );
    const description = inHtml(parameter?.schema.description ?? label);
    const advice = name ? '' : ' <!-- It needs a name to be a parameter. -->';
    return `  <input name="${inHtml(name || (parameter?.name ?? `field${index + 1}`))}" toolparamdescription="${description}">${advice}`;
  });
  const navigates = draft.steps.some(({ isForm }) => isForm);
  return lines(
    '<!-- Add these attributes to the form, and to its controls. -->',
    '<form',
    ...attributes,
    '>',
    ...controls,
    '</form>',
    !navigates &&
      `
<script>
  // The page sends this form itself, so its submit handler must answer the agent.
  async function onSubmit(event) {
    event.preventDefault();
    const saving = save(new FormData(event.target)); // The app's own code.
    if (event.agentInvoked) event.respondWith(saving.catch((error) => ({ error: error.message })));
    await saving;
  }
</script>`,
  );
}

/** A module that makes the form a tool, for one that sends no request. */
export function formModule(draft: Draft): string {
  const descriptions = draft.parameters.map(({ control, schema }) => [
    control!,
    schema.description!,
  ]);
  return lines(
    `const form = document.querySelector(${quoted(draft.form!.selector)});`,
    'if (form) {',
    `  for (const [name, description] of ${literal(descriptions).replaceAll('\n', '\n  ')}) {`,
    "    form.elements.namedItem(name)?.setAttribute?.('toolparamdescription', description);",
    '  }',
    ...attributesOf(draft)
      .toReversed()
      .map(([name, value]) => `  form.setAttribute('${name}', ${quoted(value)});`),
    "  window.addEventListener('submit', (event) => {",
    '    if (event.target !== form || !event.agentInvoked || !event.defaultPrevented) return;',
    "    // TODO: Answer with what the app's own handler did, or why it failed.",
    '    event.respondWith(Promise.resolve({ submitted: true }));',
    '  });',
    '}',
  );
}
