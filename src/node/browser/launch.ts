import { setTimeout } from 'node:timers/promises';
import { chromium, type BrowserContext } from 'playwright-core';
import { InputError, messageOf } from '../../core/base/errors.ts';
import { OLDEST_CHROME } from './find-chrome.ts';
import { isSnap, profileFolder, temporaryProfile } from './profile.ts';
import { keepSessionCookies } from './session-cookies.ts';

export interface LaunchOptions {
  chrome: string;
  headed?: boolean;
  /** Without one, the profile is temporary. */
  profile?: string;
  sandbox?: boolean;
  ignoreHttpsErrors?: boolean;
  /** A later flag outweighs an earlier one. */
  flags?: string[];
}

/** In place of Playwright's own, which turn the sandbox off and change how pages behave. */
const FLAGS = [
  '--remote-debugging-pipe',
  '--enable-features=WebMCP',
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** A profile that is thrown away has no secrets for which to ask the system's keychain. */
const TEMPORARY_FLAGS = ['--use-mock-keychain', '--password-store=basic'];

/** Chrome starts a renderer process for each of these, in case a person comes to need it. */
const UNUSED_FEATURES = [
  'InitialWebUI',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxPopup',
  'WebUIReloadButton',
];

export const HEADLESS_FLAGS = [
  '--headless',
  '--mute-audio',
  '--disable-gpu',
  '--window-size=1280,900',
  // Headless Chrome still draws its own window. Neither flag changes how a page behaves.
  '--animation-duration-scale=0',
  `--disable-features=${UNUSED_FEATURES.join(',')}`,
];

/** Pages see the real window and the system's settings. */
export const NO_EMULATION = {
  viewport: null,
  colorScheme: null,
  contrast: null,
  forcedColors: null,
  reducedMotion: null,
};

/** After this, the end of the process kills the browser. */
const CLOSE_MS = 10_000;

/** Lets Chrome save its profile and clear its own files. */
export async function closeChrome(context: BrowserContext): Promise<void> {
  await Promise.race([context.close().catch(() => {}), setTimeout(CLOSE_MS, 0, { ref: false })]);
}

export function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  return process.platform !== 'linux' || Boolean(DISPLAY || WAYLAND_DISPLAY);
}

export async function launchChrome(options: LaunchOptions): Promise<BrowserContext> {
  const { chrome, headed, profile, flags = [] } = options;
  if (headed && !hasDisplay()) throw new InputError('There is no display on which to show Chrome.');
  const temporary = profile ? undefined : temporaryProfile();
  const folder = temporary?.folder ?? profileFolder(profile!);
  // Chrome cannot start its sandbox as root.
  const sandbox = options.sandbox !== false && process.getuid?.() !== 0;

  const launching = chromium.launchPersistentContext(folder, {
    executablePath: chrome,
    headless: !headed,
    ignoreDefaultArgs: true,
    args: [
      ...FLAGS,
      `--user-data-dir=${folder}`,
      ...(profile ? [] : TEMPORARY_FLAGS),
      ...(headed ? [] : HEADLESS_FLAGS),
      ...(sandbox ? [] : ['--no-sandbox']),
      ...flags,
      'about:blank',
    ],
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
    ...NO_EMULATION,
    ignoreHTTPSErrors: options.ignoreHttpsErrors,
  });
  const context = await launching.catch((error: unknown) => {
    temporary?.remove();
    throw new InputError(explainLaunch(messageOf(error), options));
  });
  temporary?.removeLast();
  const saveCookies = temporary ? undefined : await keepSessionCookies(context, folder, options);
  const close = context.close.bind(context);
  context.close = async () => {
    await saveCookies?.();
    await close().finally(temporary?.remove);
  };

  const version = parseInt(context.browser()!.version());
  if (version < OLDEST_CHROME) {
    await context.close();
    throw new InputError(
      `${chrome} is version ${version}. Toolscope needs ${OLDEST_CHROME} or later.`,
    );
  }
  if (headed) await leaveToUser(context);
  return context;
}

/** Playwright would answer dialogs and swallow downloads. */
async function leaveToUser(context: BrowserContext): Promise<void> {
  context.on('dialog', () => {});
  const session = await context.browser()!.newBrowserCDPSession();
  await session.send('Browser.setDownloadBehavior', { behavior: 'default' });
}

export function explainLaunch(log: string, { chrome, profile }: LaunchOptions): string {
  if (/(?:SingletonLock|data directory).*(?:Permission denied|Read-only)/i.test(log)) {
    const advice = isSnap(chrome)
      ? 'A snap can write only to the folders in your home that are not hidden.'
      : 'Check its owner.';
    return `${chrome} cannot write to the profile ${profile}. ${advice} Name another with --profile.`;
  }
  // On Windows, Chrome says so only by its exit code.
  if (
    /ProcessSingleton|SingletonLock|existing browser session|already in use|exitCode=21\b/i.test(
      log,
    )
  ) {
    return `The profile ${profile} is in use. Close its Chrome window, or name another with --profile.`;
  }
  if (/No usable sandbox|sandboxing failed|SUID sandbox/i.test(log)) {
    return "Chrome's sandbox cannot start on this system. On Ubuntu 24.04 only an installed Chrome may start it: install Google Chrome, or pass --no-sandbox for pages that you trust.";
  }
  const cause = /\[err\] (.*(?:error|fatal|missing).*)/i.exec(log)?.[1] ?? log.split('\n')[0];
  return `${chrome} did not start: ${cause}`;
}
