// The rules that no single call can show. The steps that look for them report them.
import type { CheckRule } from '../rule.ts';

export const valueRefused: CheckRule = {
  id: 'value-refused',
  finds: 'A value that the schema lists always fails, while its siblings succeed.',
  why: 'A model takes the list at its word, and has no way to get past the failure.',
  fix: 'Spell the value as the handler or the server does, or take it off the list.',
  severity: 'warning',
  shrinks: false,
};

export const stalePage: CheckRule = {
  id: 'stale-page',
  finds: 'After a write, the page still shows the old state, and a reload shows the new.',
  why: 'The user watches the page. They take the call for a failure, or act on what is no longer true.',
  fix: 'Update the page’s state, or load it again from the server, before the tool answers.',
  severity: 'error',
  shrinks: false,
};

export const unknownId: CheckRule = {
  id: 'unknown-id',
  finds: 'A write answers an id that cannot exist as it does a real one.',
  why: 'A model that makes an id up is told that the work is done.',
  fix: 'Look the record up first, and return an error if there is none.',
  severity: 'warning',
  shrinks: false,
};

export const unmarkedContent: CheckRule = {
  id: 'unmarked-content',
  finds: 'Text that one tool stored comes back from another that lacks `untrustedContentHint`.',
  why: 'Whoever can write that text can give instructions to the agent of whoever reads it.',
  fix: 'Set `untrustedContentHint: true` in the annotations of each tool that returns what users wrote.',
  severity: 'warning',
  shrinks: false,
};

export const ignoresCancel: CheckRule = {
  id: 'ignores-cancel',
  finds: 'A call that was cancelled goes on to write.',
  why: 'The user has pressed Stop, and believes that nothing more happens.',
  fix: 'Pass the `signal` of `execute(input, {signal})` to each request, or check it before each write.',
  severity: 'warning',
  shrinks: false,
};

export const serverAllows: CheckRule = {
  id: 'server-allows',
  finds: 'The server accepts, from a role, the request of a tool in its `mustNot`.',
  why: 'Hiding a tool protects nothing: anyone with that login can send its request.',
  fix: 'Check the caller’s rights on the server, and answer with 403.',
  severity: 'error',
  shrinks: false,
};

export const effectUndeclared: CheckRule = {
  id: 'effect-undeclared',
  finds: 'The tool declares no effect.',
  why: 'An agent cannot tell a lookup from a purchase, so it asks its user too often or too seldom.',
  fix: 'Set `readOnlyHint` to `true` or `false` in its annotations, and `consequentialHint` to `true` if it cannot be undone.',
  severity: 'info',
  shrinks: false,
};
