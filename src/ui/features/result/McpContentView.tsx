import { useState, type ReactNode } from 'react';
import type { McpContent } from '../../../core/calls/result/shapes.ts';
import { JsonTree } from './JsonTree.tsx';

interface McpContentViewProps {
  content: McpContent;
  /** The whole result, drawn once it is asked for. */
  children: ReactNode;
}

export function McpContentView({ content, children }: McpContentViewProps): ReactNode {
  const [open, setOpen] = useState(content.hasMore);
  return (
    <>
      {content.parts.map((part, index) =>
        part.type === 'image' ? (
          <ContentImage key={index} dataUrl={part.dataUrl} label={`Part ${index + 1}`} />
        ) : (
          <JsonTree key={index} text={part.text} label={`Part ${index + 1}`} />
        ),
      )}
      <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="quiet">As JSON</summary>
        {open && children}
      </details>
    </>
  );
}

function ContentImage({ dataUrl, label }: { dataUrl: string; label: string }): ReactNode {
  const [broken, setBroken] = useState(false);
  if (broken) return <p className="call-aside">{label} is an image whose data cannot be read.</p>;
  return (
    <img
      className="call-image"
      src={dataUrl}
      alt={`${label} of the result`}
      onError={() => setBroken(true)}
    />
  );
}
