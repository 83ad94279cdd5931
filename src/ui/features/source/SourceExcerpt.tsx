import type { ReactNode } from 'react';
import { placeText, type SourcePlace } from '../../../core/tools/source-place.ts';
import './SourceExcerpt.css';

/** A place in the source, with the few lines around it. */
export function SourceExcerpt({ place }: { place: SourcePlace }): ReactNode {
  const { firstLine = 0, lines = [] } = place.excerpt ?? {};
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const indent = Math.min(...indents);
  return (
    <figure className="source-excerpt code">
      <figcaption>{placeText(place)}</figcaption>
      {lines.map((text, index) => (
        <div key={index} aria-current={firstLine + index === place.line ? 'location' : undefined}>
          <span className="source-number">{firstLine + index}</span>
          <span>{text.slice(indent)}</span>
        </div>
      ))}
    </figure>
  );
}
