import { useEffect, useState, type ReactNode } from 'react';
import type { Registration, SourcePlace } from '../../../core/tools/source-place.ts';
import { useActiveTab, usePanel } from '../../hooks.ts';
import { SourceExcerpt } from './SourceExcerpt.tsx';

/** Where the active tab registered a tool: in the script as served, until its source is found. */
export function RegisteredAt({ tool }: { tool: Registration }): ReactNode {
  const [panel, tab] = [usePanel(), useActiveTab()];
  const [found, setFound] = useState<{ tool: Registration; place?: SourcePlace }>();
  useEffect(() => {
    if (!tab) return undefined;
    let isWanted = true;
    void import('./source-maps.ts')
      .then(({ sourceMapsOf }) => sourceMapsOf(panel, tab).registration(tool))
      .then((place) => isWanted && setFound({ tool, place }));
    return () => void (isWanted = false);
  }, [panel, tab, tool]);

  const isCurrent = found?.tool.name === tool.name && found.tool.registeredAt === tool.registeredAt;
  return isCurrent && found.place ? <SourceExcerpt place={found.place} /> : tool.registeredAt;
}
