import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../components/Button.tsx';
import { useActiveTab } from '../../hooks.ts';

export function ReloadButton(): ReactNode {
  const tab = useActiveTab();
  return (
    <Button icon={RotateCw} data-agent-action="page.reload" onClick={() => tab?.reload()}>
      Reload
    </Button>
  );
}
