import type { Rule } from '../rule.ts';

export const registrationRefused: Rule = {
  id: 'registration-refused',
  recommended: 'error',
  strict: 'error',
  finds: 'A registration that the browser rejected. One that the page aborted itself passes.',
  why: 'Pages seldom catch the rejection, so the tool is silently missing, or an older handler still runs.',
  fix: 'Give the tool a description, and a name without spaces. Abort its signal before you register the name again.',
  checkPage({ frames }, report) {
    for (const { origin, refusals } of frames) {
      for (const { name, reason, duplicate, registeredAt } of refusals) {
        const where = registeredAt ? ` at ${registeredAt}` : '';
        const effect = duplicate ? ' The earlier handler still runs.' : '';
        const message = `The registration${where} was refused: ${reason.replace(/\.$/, '')}.`;
        report({ tool: name, origin, message: message + effect });
      }
    }
  },
};
