import { Check, Copy, type LucideIcon } from 'lucide-react';
import { use, useEffect, useState, type ReactNode } from 'react';
import { messageOf } from '../../core/base/errors.ts';
import { PanelContext } from '../hooks.ts';
import { Button, IconButton } from './Button.tsx';

interface CopyButtonProps {
  label: string;
  text: () => string | Promise<string>;
  icon?: LucideIcon;
  /** Shows the label beside the icon. */
  labelled?: boolean;
}

export function CopyButton({ label, text, icon = Copy, labelled }: CopyButtonProps): ReactNode {
  // The HTML report has no panel.
  const panel = use(PanelContext);
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(setCopied, 1500, false);
    return () => clearTimeout(timer);
  }, [copied]);

  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(await text());
      setCopied(true);
    } catch (error) {
      panel?.alert.setState(`Nothing was copied: ${messageOf(error)}`);
    }
  };
  const props = { icon: copied ? Check : icon, onClick: copy };
  return (
    <>
      {labelled ? <Button {...props}>{label}</Button> : <IconButton {...props} label={label} />}
      <output className="visually-hidden">{copied && 'Copied'}</output>
    </>
  );
}
