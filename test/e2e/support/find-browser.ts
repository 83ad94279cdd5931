import { findOrInstallChrome } from '../../../src/node/browser/install-chrome.ts';

export default async function setup() {
  process.env.CHROME_PATH = await findOrInstallChrome();
}
