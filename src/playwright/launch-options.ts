import type { LaunchOptions } from '@playwright/test';

const FEATURES = '--enable-features=';

/** The user's launch options with WebMCP on and, unless they name a browser, a Chrome that has it. */
export async function withWebMcp(options: LaunchOptions, channel?: string): Promise<LaunchOptions> {
  const { args = [] } = options;
  // Chrome reads only the last of these flags.
  const features = args
    .filter((flag) => flag.startsWith(FEATURES))
    .map((flag) => flag.slice(FEATURES.length));
  const withFlag = { ...options, args: [...args, FEATURES + [...features, 'WebMCP'].join()] };
  if (options.executablePath ?? options.channel ?? channel) return withFlag;

  const { findChrome, NoChromeError } = await import('../node/browser/find-chrome.ts');
  const executablePath = await findChrome().catch((error: unknown) => {
    // Playwright then tries its own, and says how to install that.
    if (error instanceof NoChromeError) return undefined;
    throw error;
  });
  return { ...withFlag, executablePath };
}
