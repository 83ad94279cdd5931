// Runs the conformance suite on other Chromiums: node test/browsers/run.mjs [150 158 160]
import { execFileSync, spawnSync } from 'node:child_process';
import { browserPath, Unavailable } from './fetch.mjs';

const ENGINE = 'test/e2e/conformance.test.ts';
const PANEL = 'test/e2e/conformance-panel.test.ts';

const BROWSERS = {
  150: { version: 150, files: [ENGINE, PANEL] },
  // This build cannot load extensions.
  158: { version: 158, files: [ENGINE] },
  160: { version: 158, files: [ENGINE], env: { TOOLSCOPE_TEST_SHIM: '160' } },
};

const named = process.argv.slice(2);
const verdicts = (named.length > 0 ? named : Object.keys(BROWSERS)).map((name) => {
  if (!(name in BROWSERS)) throw new Error(`Name one of ${Object.keys(BROWSERS).join(', ')}.`);
  const { version, files, env } = BROWSERS[name];
  try {
    const chrome = browserPath(version);
    const real = execFileSync(chrome, ['--version'], { encoding: 'utf8' }).trim();
    const title = env ? `${real}, under a shim for ${name}` : real;
    console.log(`\n${title}`);
    const { status } = spawnSync(
      process.execPath,
      ['node_modules/vitest/vitest.mjs', 'run', ...files],
      {
        stdio: 'inherit',
        env: { ...process.env, ...env, CHROME_PATH: chrome },
      },
    );
    if (status !== 0) process.exitCode = 1;
    return `${title}: ${status === 0 ? 'passed' : 'FAILED'}`;
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    return `Chromium ${name}: skipped, because ${error.message}. Set CHROME_${version}_PATH to run it.`;
  }
});
console.log(`\n${verdicts.join('\n')}`);
