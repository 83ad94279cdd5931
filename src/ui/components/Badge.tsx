import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import './Badge.css';

export type Tone = 'neutral' | 'ok' | 'info' | 'warning' | 'error' | 'special';

interface BadgeProps extends ComponentProps<'span'> {
  tone?: Tone;
  icon?: LucideIcon;
}

export function Badge({ tone = 'neutral', icon: Icon, children, ...props }: BadgeProps): ReactNode {
  return (
    <span className="badge" data-tone={tone} {...props}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
