import { describe, expect, test } from 'vitest';
import { vmLinter } from '../../../src/node/vm-linter.ts';
import { audit } from '../../../src/core/runs/lint/audit.ts';
import { fakeHost } from '../../fakes/host.ts';
import { input, parameter } from './rule-tester.ts';

const SUM = { name: 'cart.sum', description: 'Adds up all that is in the cart' };
const BUSY = { busy: ['a request'] };

async function auditOf(tools, { frame = {}, preset = 'recommended', ...snapshot } = {}) {
  const host = fakeHost();
  host.show(tools, frame);
  const result = await audit({ frames: host.frames(), ...snapshot }, { preset }, vmLinter);
  return {
    findings: result.findings.map(({ rule, message }) => `${rule}: ${message}`),
    gaps: result.gaps.map(({ message }) => message),
  };
}

const having = (...parts) => parts.map((part) => expect.stringContaining(part));

test('a page that was read in full has no gap', async () => {
  const markup = new Map([['0', { markup: { elements: [], actions: ['a'], leftOut: 0 } }]]);
  const baseline = { tools: [SUM], actions: ['a'] };
  expect(await auditOf([SUM], { markup, baseline })).toEqual({ findings: [], gaps: [] });
});

describe('what is missing from the contract', () => {
  const baseline = { tools: [SUM, { ...SUM, name: 'cart.add' }], actions: ['a'] };

  test('is reported with a caveat when the list may be partial', async () => {
    expect(await auditOf([SUM], { baseline, actions: [], frame: BUSY })).toEqual({
      findings: having('tool was removed, or is in a part', '"a" was removed, or is in a part'),
      gaps: having('still busy'),
    });
  });

  test('is not reported while the page is being read', async () => {
    const frame = { status: 'connecting' };
    expect(await auditOf([], { baseline, frame, pending: true })).toEqual({
      findings: [],
      gaps: [],
    });
  });

  test('is a gap when the markup could not be read', async () => {
    const markup = new Map([['0', { failure: 'It is stuck.' }]]);
    expect(await auditOf(baseline.tools, { baseline, markup })).toEqual({
      findings: [],
      gaps: having('could not be read. It is stuck.', 'data-agent-action values were not compared'),
    });
  });
});

test('elements past the limit are a gap', async () => {
  const markup = new Map([['0', { markup: { elements: [], actions: [], leftOut: 7 } }]]);
  expect((await auditOf([SUM], { markup })).gaps).toEqual(having('skipped 7 elements'));
});

test('a saved tool with a problem is compared as far as it was read, and is a gap', async () => {
  const problem = 'Its outputSchema was left out.';
  const baseline = { tools: [{ ...SUM, ...parameter({}), problem }] };
  const now = { ...SUM, ...input({}), outputSchema: { type: 'object' } };
  expect(await auditOf([now], { baseline })).toEqual({
    findings: having('The parameter "a" was removed'),
    gaps: having(
      `"cart.sum": Not everything was compared, as the earlier version is incomplete. ${problem}`,
    ),
  });
});

test('a schema that was left out is not taken for an empty one', async () => {
  const baseline = { tools: [{ ...SUM, inputSchema: {}, problem: 'Too large.' }] };
  const now = { ...SUM, ...parameter({ description: 'A' }, { required: ['a'] }) };
  expect(await auditOf([now], { baseline })).toEqual({ findings: [], gaps: having('Too large.') });
});

test('a contract that was saved with gaps says so', async () => {
  const baseline = { tools: [SUM], gaps: [{ message: 'A frame failed.' }] };
  expect((await auditOf([SUM], { baseline })).gaps).toEqual(
    having('not read in full. A frame failed.'),
  );
});

test('fields that are unknown until a reload cause no finding, and one gap for all tools', async () => {
  const closed = { ...SUM, ...input({ additionalProperties: false }) };
  const tools = [closed, { ...closed, name: 'cart.add' }];
  const declared = { sideEffect: 'read', scope: 'cart', outputSchema: { required: ['total'] } };
  const baseline = { tools: tools.map((tool) => ({ ...tool, ...declared })) };
  const partial = tools.map((tool) => ({ ...tool, partial: true }));
  expect(await auditOf(partial, { baseline, preset: 'strict' })).toEqual({
    findings: [],
    gaps: having('is reloaded', '"cart.sum", "cart.add": The effect, scope and output schema'),
  });
});

test('a rule that did not finish is a gap, also when it waited for the validator', async () => {
  const examples = Array.from({ length: 150 }, (_, index) => [index]);
  const tool = { ...SUM, ...parameter({ description: 'A', type: 'string', examples }) };
  const { findings, gaps } = await auditOf([tool]);
  expect(findings).toHaveLength(101);
  expect(gaps).toEqual(having('"cart.sum" was not checked in full'));
});
