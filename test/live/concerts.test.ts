import { expect } from 'vitest';
import { runCli } from '../e2e/support/cli.ts';
import { test } from '../e2e/support/test.ts';

const { LIVE_PROVIDER = 'gemini', LIVE_MODEL, LIVE_BASE_URL } = process.env;
const { GEMINI_API_KEY, ANTHROPIC_API_KEY, OPENAI_API_KEY } = process.env;

test(`${LIVE_PROVIDER} buys two VIP tickets to the summer festival`, async ({ playground }) => {
  const { status, stdout, stderr } = await runCli(
    [
      'prompt',
      `${playground}/concerts/`,
      'Buy two VIP tickets to the summer festival. Do not ask me to confirm.',
      ...`--yes --allow-irreversible --json --max-steps 12 --provider ${LIVE_PROVIDER}`.split(' '),
      ...(LIVE_MODEL ? ['--model', LIVE_MODEL] : []),
      ...(LIVE_BASE_URL ? ['--base-url', LIVE_BASE_URL] : []),
    ],
    { env: { GEMINI_API_KEY, ANTHROPIC_API_KEY, OPENAI_API_KEY } },
  );
  expect(status, stderr).toBe(0);

  const { answer, calls } = JSON.parse(stdout);
  process.stdout.write(`${stderr}\n${answer}\n`);
  const orders = calls.map(({ result }) => result?.data).filter((data) => data?.orderId);
  expect(orders).toMatchObject([{ ticketType: 'vip', quantity: 2, total: 298 }]);
});
