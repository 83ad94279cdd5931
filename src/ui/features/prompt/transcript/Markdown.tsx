import { memo, type ReactNode } from 'react';
import renderMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { isQuickToParse } from './markdown-limits.ts';
import './Markdown.css';

const Heading = ({ children }: { children?: ReactNode }): ReactNode => (
  <p>
    <strong>{children}</strong>
  </p>
);

const COMPONENTS: Components = {
  // An image's address could carry the conversation away without a click.
  img: ({ alt }) => <span className="quiet">[image{alt && `: ${alt}`}]</span>,
  a: ({ href = '', children }) =>
    /^https?:\/\//i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
  input: ({ checked }) => (checked ? '☑' : '☐'),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, Heading])),
};

/** A model's words. HTML in them stays text, and nothing in them is loaded. */
export default memo(function Markdown({ text }: { text: string }): ReactNode {
  const asTyped = <p className="as-typed">{text}</p>;
  if (!isQuickToParse(text)) return asTyped;
  try {
    // Called, not mounted, so that a text which overflows the parser's stack cannot take the tab down.
    return renderMarkdown({ children: text, remarkPlugins: [remarkGfm], components: COMPONENTS });
  } catch {
    return asTyped;
  }
});
