import { FolderOpen } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { Button, IconButton } from './Button.tsx';

interface OpenFileButtonProps {
  label: string;
  accept: string;
  onFile: (file: File) => void;
  /** Shows the label beside the icon. */
  labelled?: boolean;
}

export function OpenFileButton({
  label,
  accept,
  onFile,
  labelled,
}: OpenFileButtonProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const props = { icon: FolderOpen, onClick: () => input.current?.click() };
  return (
    <>
      {labelled ? <Button {...props}>{label}</Button> : <IconButton {...props} label={label} />}
      <input
        ref={input}
        type="file"
        accept={accept}
        hidden
        onChange={({ currentTarget }) => {
          const [file] = currentTarget.files ?? [];
          if (file) onFile(file);
          // Otherwise the same file, once fixed, could not be picked again.
          currentTarget.value = '';
        }}
      />
    </>
  );
}
