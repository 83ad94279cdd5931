import { Consent } from '../../../src/core/agent/consent.ts';
import { Check } from '../../../src/core/runs/check/check.ts';
import { INPUT_JOBS } from '../../../src/core/runs/check/inputs/jobs.ts';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { callObservers } from '../../../src/core/calls/trace/observers.ts';
import { timeLimited } from '../../../src/node/deadline.ts';
import { fakeHost, pipelineOn } from '../../fakes/host.ts';

export const takes = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
});

export const read = (name, execute, more = {}) => ({ name, sideEffect: 'read', execute, ...more });
export const write = (name, execute, more = {}) => ({
  name,
  sideEffect: 'write',
  execute,
  ...more,
});

export const request = (method, path, more = {}) => ({
  requests: [{ kind: 'fetch', method, url: `https://shop.example${path}`, status: 200, ...more }],
});

export const REFUSED = { status: 'error', message: 'Refused' };

/** Checks tools, or a fake host. */
export async function check(tools, { yes, allowIrreversible, page, timeoutMs, ...options } = {}) {
  const host = Array.isArray(tools) ? fakeHost(tools) : tools;
  const run = new Check({
    jobs: timeLimited(INPUT_JOBS, 30_000),
    consent: new Consent({ yes, allowIrreversible }),
    calmMs: 0,
    ...options,
  });
  const masker = new Masker();
  const pipeline = pipelineOn(host, {
    observers: callObservers({ masker: () => masker }),
    timeoutMs: () => timeoutMs ?? 30_000,
  });
  await run.page({ pipeline, ...page });
  const report = run.report();
  return {
    ...report,
    /** Each finding as "severity rule tool". */
    found: report.findings.map(({ severity, rule, tool }) => `${severity} ${rule} ${tool}`),
    said: report.gaps.map(({ message }) => message),
    callsOf: (name) => host.calls.filter(({ tool }) => tool === name).map(({ args }) => args),
  };
}
