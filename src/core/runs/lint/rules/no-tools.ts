import { explainNoTools } from '../../../tools/why-no-tools.ts';
import type { Rule } from '../rule.ts';

export const noTools: Rule = {
  id: 'no-tools',
  recommended: 'error',
  strict: 'error',
  finds: 'A target with no tool.',
  why: 'Registration has probably broken, and with nothing to check every other rule would pass.',
  fix: 'Register a tool. If it comes late, use `--wait-for`; if it is in a frame of another origin, trust that origin.',
  checkPage({ frames, pending }, report) {
    if (pending || frames.some(({ tools }) => tools.length > 0)) return;
    report({ message: ['There are no tools.', ...explainNoTools(frames)].join(' ') });
  },
};
