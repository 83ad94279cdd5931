import Sval from 'sval';

type Descriptor = Parameters<NonNullable<Document['modelContext']>['registerTool']>[0];

const DRAFT = Symbol.for('toolscope.draft');

/**
 * Runs the code of a draft, in the place of the one before. It is interpreted, since a page's content
 * security policy may forbid `eval`. Gives why it failed, if it did.
 */
export async function runDraft(code: string): Promise<string | undefined> {
  const holder = document as { [DRAFT]?: AbortController };
  holder[DRAFT]?.abort();
  const { signal } = (holder[DRAFT] = new AbortController());
  let registering: unknown;
  const registerTool = (tool: Descriptor): void => {
    registering = document.modelContext!.registerTool(tool, { signal });
  };
  const withRemoval = {
    modelContext: { registerTool },
    querySelector: (selector: string) => document.querySelector(selector),
    get cookie() {
      return document.cookie;
    },
  };
  try {
    const interpreter = new Sval({ ecmaVer: 'latest', sandBox: true });
    // The interpreter's own globals are copies, made when it loaded.
    interpreter.import('globals', [withRemoval, window, window.fetch.bind(window)]);
    interpreter.run(`((document, window, fetch) => {\n${code}\n})(...globals);`);
    await registering;
    return undefined;
  } catch (error) {
    return String(error);
  }
}
