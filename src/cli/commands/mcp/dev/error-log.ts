import { isJsonObject } from '../../../../core/base/json/value.ts';
import type { SourceMaps } from '../../../../core/calls/source-maps/source-maps.ts';
import { clip, count } from '../../../../core/base/text.ts';
import type { PageError } from '../../../../node/browser/page-errors.ts';
import type { Session } from '../../../../node/session.ts';
import { projectSourceMaps } from '../../../../node/sources.ts';
import { commandMasker } from '../../../masker.ts';
import { indented, line, ownFrames } from './text.ts';

const MOST_ERRORS = 50;
const MESSAGE_CHARS = 4000;
const BUILD_ERROR_LINES = 12;
const LABELS = { uncaught: 'Uncaught', console: 'Console error:', request: 'Failed request:' };

/** Vite tells of a file that does not compile in an overlay, and not in the console. */
const READ_OVERLAY = `(() => {
  const root = document.querySelector('vite-error-overlay')?.shadowRoot;
  const read = (part) => root.querySelector(part)?.textContent;
  return root && { file: read('.file'), message: read('.message-body'), frame: read('.frame') };
})()`;

/** What has gone wrong in a session's tab since its present document loaded. */
export class ErrorLog {
  readonly #session: Session;
  readonly #maps: SourceMaps;
  readonly #errors = new Map<string, { lines: Promise<string[]>; times: number }>();
  #unkept = 0;

  private constructor(session: Session) {
    this.#session = session;
    this.#maps = projectSourceMaps(session.host, session.page.fetchSource);
  }

  static async start(session: Session): Promise<ErrorLog> {
    const log = new ErrorLog(session);
    await session.page.develop({
      onError: (error) => log.#add(error),
      onDocument() {
        log.#errors.clear();
        log.#unkept = 0;
      },
    });
    return log;
  }

  /** One entry for each error, however often it came. */
  async entries(): Promise<string[]> {
    const logged = Array.from(this.#errors.values(), async ({ lines, times }) => {
      const [heading, ...frames] = await lines;
      return [times > 1 ? `${heading} (${times} times)` : heading, ...frames].join('\n');
    });
    const rest = this.#unkept > 0 ? [`${count(this.#unkept, 'later error')} did not fit.`] : [];
    return [...(await this.#buildErrors()), ...(await Promise.all(logged)), ...rest];
  }

  #add(error: PageError): void {
    const key = clip(JSON.stringify(error), MESSAGE_CHARS);
    const known = this.#errors.get(key);
    if (known) known.times++;
    else if (this.#errors.size >= MOST_ERRORS) this.#unkept++;
    // The stack is mapped now, since the file may have been edited by the time that it is asked for.
    else this.#errors.set(key, { lines: this.#describe(error), times: 1 });
  }

  async #describe({ kind, message, stack }: PageError): Promise<string[]> {
    const frames = (await this.#maps.stack(stack)).stack?.split('\n') ?? [];
    const scope = commandMasker.scope();
    scope.learnText(message);
    return [`${LABELS[kind]} ${line(scope.text(message))}`, ...indented(ownFrames(frames))];
  }

  async #buildErrors(): Promise<string[]> {
    const overlay = await this.#session.page.evaluate(READ_OVERLAY).catch(() => undefined);
    if (!isJsonObject(overlay)) return [];
    const lines = [overlay.file, overlay.message, overlay.frame]
      .flatMap((part) => (typeof part === 'string' ? part.split('\n') : []))
      .filter((each) => each.trim() !== '');
    return [['Build error:', ...indented(lines.slice(0, BUILD_ERROR_LINES))].join('\n')];
  }
}
