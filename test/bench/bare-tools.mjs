// The least that lists a page's tools: node bare-tools.mjs <chrome> <url>
import { chromium } from 'playwright-core';

const [executablePath, url] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ['--enable-features=WebMCP'] });
const page = await browser.newPage();
await page.goto(url);
console.log(
  await page.evaluate(
    'document.modelContext.getTools().then((tools) => tools.map(({ name }) => name))',
  ),
);
await browser.close();
