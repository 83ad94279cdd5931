import type { ReactNode } from 'react';
import { shortList } from '../../../core/secrets/quote.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { useSiteWording } from './site-wordings.ts';

interface WordingNoticeProps {
  site: string | undefined;
  onEdit: () => void;
}

/** Says that the model does not read the page's own descriptions, for as long as that is so. */
export function WordingNotice({ site, onEdit }: WordingNoticeProps): ReactNode {
  const { tools, isOn } = useSiteWording(site);
  const names = Object.keys(tools);
  if (!isOn || names.length === 0) return undefined;
  const edit = (
    <Button aria-label="Edit your wording" data-agent-action="wording.edit" onClick={onEdit}>
      Edit
    </Button>
  );
  return (
    <Notice action={edit}>
      The model reads <strong>your wording</strong> of {shortList(names)}, not the page’s.
    </Notice>
  );
}
