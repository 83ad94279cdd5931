import { onTestFinished } from 'vitest';
import { runAgent } from '../../../src/core/agent/loop.ts';
import { PROVIDERS } from '../../../src/models/providers.ts';
import { fakeHost, pipelineOn } from '../../fakes/host.ts';
import { script, startFakeModel } from '../../fakes/model/server.ts';

/** The real loop and a real adapter, between a page in memory and a provider's fake. */
export async function agentOn(provider, tools, ...replies) {
  const fake = await startFakeModel(provider, script(...replies));
  onTestFinished(() => fake.close());
  const host = fakeHost(tools);
  const modelWith = ({ name = fake.model, ...connection } = {}) =>
    PROVIDERS[provider].createModel(
      { baseUrl: fake.baseUrl, apiKey: fake.apiKey, ...connection },
      name,
    );
  const run = (options = {}) =>
    runAgent({
      model: modelWith(),
      pipeline: pipelineOn(host),
      policy: async () => true,
      history: [{ role: 'user', text: 'Do it' }],
      ...options,
    });
  const goOn = ({ history }, options) =>
    run({ history: [...history, { role: 'user', text: 'Go on' }], ...options });
  return { fake, host, modelWith, run, goOn };
}

export const outcomes = ({ calls }) => calls.map(({ record }) => record.outcome);

/** One request, without the loop's retries. */
export const askOnce = (model) =>
  model.generate({
    system: 'Help.',
    history: [{ role: 'user', text: 'Hi' }],
    tools: [],
    signal: new AbortController().signal,
  });
