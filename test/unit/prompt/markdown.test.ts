import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import Markdown from '../../../src/ui/features/prompt/transcript/Markdown.tsx';

const htmlOf = (text) => renderToStaticMarkup(createElement(Markdown, { text }));

test('a long answer with a table is still Markdown', () => {
  const rows = '| **Summer Festival** | 149 | VIP |\n'.repeat(100);
  expect(htmlOf(`| a | b | c |\n|---|---|---|\n${rows}`).match(/<strong>/g)).toHaveLength(100);
});

test.each([
  ['nested emphasis', '*a '.repeat(3000) + ' b*'.repeat(3000)],
  ['a table of a million cells', `${'|a'.repeat(500)}\n${'|-'.repeat(500)}\n${'a\n'.repeat(900)}`],
  ['nested lists', '- '.repeat(1000)],
  ['sheer length', 'word '.repeat(5000)],
])('%s is shown as it was written', (_, text) => {
  expect(htmlOf(text)).toBe(`<p class="as-typed">${text}</p>`);
});
