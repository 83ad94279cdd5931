import { testRule } from './rule-tester.ts';

const PAY = { name: 'pay', sideEffect: 'irreversible' };
const BUTTON = { key: 1, selector: '#a', tag: 'button', native: true, named: true };
const DIV = { tag: 'div', native: false };

function pageWith(element, tools = [PAY, { name: 'search' }]) {
  return { frames: [{ tools, elements: [{ ...BUTTON, ...element }] }] };
}

testRule('no-tools', {
  passes: { 'a tool in a frame alone': { frames: [{}, { id: '1', tools: [PAY] }] } },
  flags: {
    'an empty page': [{ frames: [{}] }, 'no tools'],
    'the old API': [{ frames: [{ soughtOldApi: true }] }, 'navigator.modelContext'],
  },
});

testRule('registration-refused', {
  passes: { 'a page without refusals': { frames: [{ tools: [PAY] }] } },
  flags: {
    'a bad name': [
      { frames: [{ refusals: [{ name: 'a b', reason: 'Invalid name' }] }] },
      'Invalid name',
    ],
    'a hot reload': [
      { frames: [{ refusals: [{ name: 'pay', reason: 'Duplicate', duplicate: true }] }] },
      'The earlier handler still runs',
    ],
  },
});

testRule('name-duplicate', {
  passes: { 'names that differ in case': { frames: [{ tools: [PAY, { name: 'Pay' }] }] } },
  flags: {
    'two frames': [{ frames: [{ tools: [PAY] }, { id: '1', tools: [PAY] }] }, 'in 2 frames'],
    'two sources': [
      { frames: [{ tools: [PAY, { ...PAY, source: 'agent-tools' }] }] },
      'imperative and agent-tools',
    ],
  },
});

testRule('action-without-name', {
  passes: {
    'a named action': pageWith({ action: 'pay' }),
    'a nameless button that is not for agents': pageWith({ hasOnclick: true, named: false }),
    'a form': pageWith({ tag: 'form', action: 'pay', named: false }),
  },
  flags: {
    'an action': [pageWith({ action: 'pay', named: false }), 'data-agent-action="pay"', '#a'],
    "a form's control": [pageWith({ tag: 'input', formTool: 'pay', named: false }), 'form "pay"'],
  },
});

testRule('action-not-semantic', {
  passes: {
    'a button': pageWith({ action: 'pay', hasOnclick: true }),
    'a focusable role': pageWith({ ...DIV, action: 'pay', role: 'button', focusable: true }),
    'an option': pageWith({ ...DIV, action: 'pay', role: 'option' }),
    "a dialog's backdrop": pageWith({ ...DIV, tag: 'dialog', hasOnclick: true }),
  },
  flags: {
    'an action': [pageWith({ ...DIV, action: 'pay' }), 'Not a control', '#a'],
    onclick: [pageWith({ ...DIV, hasOnclick: true }), '<div onclick>'],
    'a role alone': [pageWith({ ...DIV, action: 'pay', role: 'button' }), 'cannot take the focus'],
    'a tabindex alone': [pageWith({ ...DIV, action: 'pay', focusable: true }), 'Not a control'],
  },
});

testRule('action-without-consequence', {
  passes: {
    'a described control': pageWith({ action: 'pay', described: true }),
    'the control of another tool': pageWith({ action: 'search' }),
    'a field of the form': pageWith({ tag: 'input', formTool: 'pay' }),
  },
  flags: {
    'an action': [pageWith({ action: 'pay' }), 'aria-describedby', '#a'],
    'a submit button': [pageWith({ formTool: 'pay', submits: true }), 'irreversible'],
  },
});

testRule('action-without-tool', {
  passes: {
    'a tool of that name': pageWith({ action: 'pay' }),
    'a page without tools': pageWith({ action: 'pay' }, []),
  },
  flags: { 'a slip': [pageWith({ action: 'serach' }), 'did you mean "search"?', '#a'] },
});
