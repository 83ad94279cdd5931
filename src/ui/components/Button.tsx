import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import './Button.css';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
}

export function Button({
  variant = 'plain',
  icon: Icon,
  className = '',
  children,
  ...props
}: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button button-${variant} ${className}`} {...props}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ label, ...props }: IconButtonProps): ReactNode {
  return (
    <Button variant="quiet" className="button-icon" aria-label={label} title={label} {...props} />
  );
}
