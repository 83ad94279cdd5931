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
  // Loading an image could leak the conversation through its URL, without a click.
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

/** Renders a model's text. HTML in it stays text, and nothing that it links to is loaded. */
export default memo(function Markdown({ text }: { text: string }): ReactNode {
  const asTyped = <p className="as-typed">{text}</p>;
  if (!isQuickToParse(text)) return asTyped;
  try {
    // Called as a function, so that a stack overflow in the parser can be caught here.
    return renderMarkdown({ children: text, remarkPlugins: [remarkGfm], components: COMPONENTS });
  } catch {
    return asTyped;
  }
});
