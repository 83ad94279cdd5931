import type { Rule } from '../rule.ts';

/** `auditApp` reports it, since only a config has roles. */
export const forbiddenTool: Rule = {
  id: 'forbidden-tool',
  recommended: 'error',
  strict: 'error',
  finds: 'A role of the config is offered a tool in its `mustNot`.',
  why: 'An agent uses what it is offered, whatever buttons its user can see.',
  fix: 'Register the tool only for users who may use it, and refuse its request on the server too.',
};
