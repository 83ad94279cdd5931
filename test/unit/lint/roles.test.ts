import { expect, test } from 'vitest';
import { toContract } from '../../../src/core/runs/contract/contract.ts';
import { acrossRoles } from '../../../src/core/runs/report/roles.ts';
import { forRole, readToolsFile } from '../../../src/core/tools/tools-file.ts';
import { findingsOf } from './rule-tester.ts';

const tool = (name, description = 'Does its job') => ({ name, description });
const part = (role, path, ...tools) => ({ role, path, tools, actions: [] });
const saved = JSON.parse(
  JSON.stringify(
    toContract([
      part('admin', '/', tool('list'), tool('wipe')),
      part('admin', '/admin', tool('promote')),
      part('viewer', '/', tool('list', 'Lists less')),
    ]),
  ),
);

test("a contract has what any role is offered, and gives each role's own part back", () => {
  expect(saved.routes.map(({ tools }) => tools)).toEqual([['list', 'wipe'], ['promote']]);
  expect(saved.roles.viewer.tools).toEqual(['list']);
  const file = readToolsFile(saved, 'contract.json');
  expect(forRole(file, 'viewer').tools).toMatchObject([tool('list', 'Lists less')]);
  expect(forRole(file, 'constructor')).toBeUndefined();
});

test('one page is compared with the role that it fits best', () => {
  const baseline = readToolsFile(saved, 'contract.json');
  const frames = [{ url: 'https://shop.example/', tools: [tool('list', 'Lists less')] }];
  expect(findingsOf('contract-drift', { frames, baseline })).toEqual([]);
});

test('what several roles share is reported once', () => {
  const [shared, own] = ['a', 'b'].map((name) => ({
    rule: 'r',
    severity: 'error',
    tool: name,
    message: 'Wrong.',
  }));
  const gaps = [{ message: 'Late.' }];
  expect(
    acrossRoles([
      { role: 'admin', findings: [shared], gaps },
      { role: 'viewer', findings: [shared, own], gaps },
    ]),
  ).toEqual({
    findings: [
      { ...shared, role: 'admin', roles: ['admin', 'viewer'] },
      { ...own, role: 'viewer' },
    ],
    gaps: [{ message: 'As admin, viewer: Late.' }],
  });
});
