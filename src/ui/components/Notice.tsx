import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import './Notice.css';

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

interface NoticeProps {
  tone?: keyof typeof ICONS;
  children: ReactNode;
  action?: ReactNode;
}

export function Notice({ tone = 'info', children, action }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}
