import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import './Markdown.css';

/** Markdown parsers take quadratic time on some texts, and overflow the stack on deep ones. */
const MAX_CHARS = 20_000;
const TOO_DEEP = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){20}|[*_]{100}/m;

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
  if (text.length > MAX_CHARS || TOO_DEEP.test(text)) return <p className="as-typed">{text}</p>;
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
});
