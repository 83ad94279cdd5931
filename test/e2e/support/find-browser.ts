import { findOrInstallChrome } from '../../../src/cli/install-chrome.ts';

export default async function setup() {
  process.env.CHROME_PATH = await findOrInstallChrome();
}
