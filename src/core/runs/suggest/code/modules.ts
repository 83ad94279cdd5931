import { inputSchemaOf, type Draft } from '../draft.ts';
import { formMarkup, formModule } from './form.ts';
import { checkOf, zodOf } from './input-checks.ts';
import { comment, indented, lines, literal, objectOf, quoted } from './literals.ts';
import { requestsCode } from './requests.ts';

export const CODE_STYLES = { plain: 'JavaScript', kit: 'Kit', react: 'React', form: 'Form' };
export type CodeStyle = keyof typeof CODE_STYLES;

/** The ways in which a draft can be written. */
export function stylesOf({ steps, form }: Draft): CodeStyle[] {
  return [
    'plain',
    ...(steps.length > 0 ? (['kit', 'react'] as const) : []),
    ...(form ? (['form'] as const) : []),
  ];
}

/** A draft as the text of a file. All that came from the page is in a string or a comment. */
export function codeOfDraft(draft: Draft, style: CodeStyle): string {
  if (style === 'form') return `${formMarkup(draft)}\n`;
  const notes = draft.notes.length > 0 && `${draft.notes.map(comment).join('\n')}\n`;
  const code =
    draft.steps.length === 0
      ? formModule(draft)
      : style === 'plain'
        ? plainModule(draft)
        : kitModule(draft, style);
  return `${lines(notes, code)}\n`;
}

function plainModule(draft: Draft): string {
  const { name, description, effect, returnsUsersText, parameters } = draft;
  const { statements, helpers } = requestsCode(draft);
  const annotations = {
    readOnlyHint: effect === 'read',
    ...(effect === 'irreversible' && { consequentialHint: true }),
    ...(returnsUsersText && { untrustedContentHint: true }),
  };
  const body = lines(
    ...parameters.map(checkOf),
    'try {',
    indented(statements),
    `  return ${effect === 'read' ? '{ answer }' : '{ done: true, answer }'};`,
    '} catch (error) {',
    '  return { error: error.message };',
    '}',
  );
  const fields = lines(
    `name: ${quoted(name)},`,
    `description: ${quoted(description)},`,
    `inputSchema: ${literal(inputSchemaOf(draft))},`,
    `annotations: ${literal(annotations)},`,
    'async execute(input, { signal } = {}) {',
    indented(body),
    '},',
  );
  return lines('document.modelContext?.registerTool({', indented(fields), '});', '', helpers);
}

/** The kit validates the input, and gives the message of an error to the agent. */
function kitModule(draft: Draft, style: 'kit' | 'react'): string {
  const { name, description, effect, returnsUsersText, parameters } = draft;
  const { statements, helpers } = requestsCode(draft);
  const fields = lines(
    `name: ${quoted(name)},`,
    `description: ${quoted(description)},`,
    `sideEffect: '${effect}',`,
    returnsUsersText && 'annotations: { untrustedContentHint: true },',
    `inputSchema: z.object(${objectOf(parameters.map((each) => [each.name, zodOf(each)]))}),`,
    'async handler(input, { signal }) {',
    indented(lines(statements, 'return { answer };')),
    '},',
  );
  const hook = `use${name.replace(/(?:^|[\W_]+)(.?)/g, (_, first: string) => first.toUpperCase())}Tool`;
  const definition =
    style === 'kit'
      ? lines(
          "const registry = createRegistry({ preset: 'recommended' });",
          '',
          'registry.defineTool({',
          indented(fields),
          '});',
          'registry.expose();',
        )
      : lines(
          '/** Call it in the component that shows this task. */',
          `export function ${hook}() {`,
          indented(lines('useTool({', indented(fields), '});')),
          '}',
        );
  const source =
    style === 'kit'
      ? "{ createRegistry } from 'toolscope/kit'"
      : "{ useTool } from 'toolscope/kit/react'";
  return lines(`import ${source};`, "import { z } from 'zod';", '', definition, '', helpers);
}
