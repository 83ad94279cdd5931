import type { Page } from 'playwright-core';
import { InputError, messageOf } from '../../../core/base/errors.ts';
import { originOf, patternOf } from '../../../core/base/sites.ts';
import { configFor } from '../../../node/project/settings.ts';
import { withProject } from '../../project.ts';
import { closeOnSignal } from '../../signals.ts';
import { LoadedExtension } from '../../../node/browser/extension.ts';
import { findChrome } from '../../../node/browser/find-chrome.ts';
import { findOrInstallChrome } from '../../install-chrome.ts';
import { closePage } from '../../../node/browser/close-page.ts';
import { closeChrome, hasDisplay, launchChrome } from '../../../node/browser/launch.ts';
import { ownProfile } from '../../../node/browser/profile.ts';
import { distPath } from '../../../node/dist.ts';
import { plainLine, report, warn } from '../../output.ts';
import { pageUrl } from '../../../node/target/page-url.ts';
import { checkWritable, keepStorageSaved } from './save-storage.ts';
import { serveFolder } from './serve.ts';

export interface OpenOptions {
  profile?: string;
  installBrowser?: boolean;
  saveStorage?: string;
  ignoreHttpsErrors?: boolean;
  sandbox: boolean;
  config?: string;
}

/** The same each time where it can be, since drafts and settings hang on the origin. */
const PLAYGROUND_PORT = 7357;

const NO_DISPLAY = `There is no display on which to open Chrome. To load the extension by hand, in Chrome 150 or later:
  1. Turn on chrome://flags/#enable-webmcp-testing, and restart Chrome.
  2. On chrome://extensions, turn on Developer mode, click "Load unpacked" and pick
     ${distPath('extension')}
The other commands need no display: see toolscope --help.`;

export function run(spec: string | undefined, options: OpenOptions): Promise<void> {
  return withProject(options, async (project) => {
    const named = spec === undefined ? project.config.url : pageUrl(spec);
    if (options.saveStorage !== undefined) checkWritable(options.saveStorage);
    if (!hasDisplay()) throw new InputError(NO_DISPLAY);
    if (named === undefined) return openChrome(undefined, options);
    const { profile, ignoreHttpsErrors } = configFor(project.config, named) ?? {};
    await project.serve(named);
    return openChrome(named, { profile, ignoreHttpsErrors, ...options });
  });
}

/** Ends when the user closes it. Without an address, it shows the playground. */
async function openChrome(named: string | undefined, options: OpenOptions): Promise<void> {
  const chrome = await (options.installBrowser ? findOrInstallChrome() : findChrome());
  const launching = launchChrome({
    chrome,
    headed: true,
    profile: options.profile ?? ownProfile(chrome),
    sandbox: options.sandbox,
    ignoreHttpsErrors: options.ignoreHttpsErrors,
    flags: [...LoadedExtension.FLAGS, '--hide-crash-restore-bubble'],
  });
  let saveStorage: (() => Promise<void>) | undefined;
  closeOnSignal(async () => {
    await saveStorage?.();
    await closeChrome(await launching);
  });
  const context = await launching;
  const closed = context.waitForEvent('close', { timeout: 0 });

  const url = named ?? `${(await serveFolder(distPath('playground'), PLAYGROUND_PORT)).origin}/`;
  const extension = await LoadedExtension.load(context, distPath('extension'));
  const setUp = context.pages()[0] ?? (await context.newPage());
  await trustAgain(extension, setUp, patternOf(originOf(url)!), { forGood: named !== undefined });

  // A new tab, so that Back does not lead to the pages that did the set-up.
  const page = await context.newPage();
  await closePage(setUp);
  if (options.saveStorage !== undefined) {
    saveStorage = keepStorageSaved(context, originOf(url)!, options.saveStorage);
    report(
      `Log in, and ${plainLine(options.saveStorage)} is kept up to date. It holds your login: do not commit it.`,
    );
  }
  await page.goto(url, { waitUntil: 'commit' }).catch((error: unknown) => {
    warn(`${url} did not load: ${/net::ERR_\w+/.exec(messageOf(error))?.[0] ?? messageOf(error)}`);
  });
  await extension.clickToolbar(page);
  report(`Toolscope is open on ${plainLine(url)}. Close Chrome, or press Ctrl+C, to end.`);
  await closed;
}

/**
 * An extension loaded this way loses its permissions at each restart, so they are granted again.
 * The playground's port is not, since another program may have it by then.
 */
async function trustAgain(
  extension: LoadedExtension,
  page: Page,
  pattern: string,
  { forGood }: { forGood: boolean },
): Promise<void> {
  type Saved = Record<'granted' | 'playground', { patterns: string[] } | undefined>;
  const saved = await extension.evaluate<Saved>(
    page,
    "chrome.storage.local.get(['granted', 'playground'])",
  );
  const playground = { version: 1, patterns: forGood ? [] : [pattern] };
  await extension.evaluate(page, `chrome.storage.local.set(${JSON.stringify({ playground })})`);
  const kept = saved.granted?.patterns.filter((each) => !saved.playground?.patterns.includes(each));
  await extension.trust(page, [...new Set([...(kept ?? []), pattern])]);
}
