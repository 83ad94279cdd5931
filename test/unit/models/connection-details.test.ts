import { expect, onTestFinished, test, vi } from 'vitest';
import { requestBody } from '../../../src/models/gemini/request.ts';
import { PROVIDERS } from '../../../src/models/providers.ts';
import { startSite } from '../../e2e/support/site.ts';

async function serverOf(handler) {
  const site = await startSite();
  onTestFinished(() => site.close());
  site.route('/v1/models', handler);
  return { baseUrl: site.origin, apiKey: 'a-key' };
}

const { signal } = new AbortController();

test('the workspace goes to Anthropic as a header', async () => {
  const connection = await serverOf(({ headers }, response) =>
    response.end(JSON.stringify({ data: [{ id: headers['anthropic-workspace-id'] }] })),
  );
  expect(
    await PROVIDERS.anthropic.listModels({ ...connection, workspace: 'wrkspc_1' }, signal),
  ).toEqual(['wrkspc_1']);
});

test('listing the models of a silent server ends', async () => {
  let onAsked;
  const asked = new Promise((resolve) => (onAsked = resolve));
  const connection = await serverOf(() => onAsked());
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const listing = PROVIDERS.anthropic.listModels(connection, signal);
  await asked;
  vi.advanceTimersByTime(15_000);
  await expect(listing).rejects.toThrow('sent nothing for 15 s');
});

test('an image is inside its response for Gemini 3, and beside it for an earlier model', () => {
  const image = { mimeType: 'image/png', data: 'AAAA' };
  const history = [
    { role: 'model', text: '', calls: [{ name: 'shot', args: {} }] },
    { role: 'tool', responses: [{}], images: [[image]] },
  ];
  const partsFor = (model) =>
    requestBody(model, { system: '', history, tools: [] }).contents[1].parts;
  expect(partsFor('gemini-flash-latest')).toMatchObject([
    { functionResponse: { parts: [{ inlineData: image }] } },
  ]);
  expect(partsFor('gemini-2.5-flash')[1]).toEqual({ inlineData: image });
});
